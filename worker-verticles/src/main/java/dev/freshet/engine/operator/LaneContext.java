package dev.freshet.engine.operator;

import dev.freshet.engine.function.Environment;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import java.util.Map;

/// What a lane's operators draw on.
///
/// @param spill the lane's own, so that it counts what the lane spills
/// @param builds this node's build sides that the lane reads, by exchange
public record LaneContext(
    Environment environment,
    MemoryPool memory,
    SpillSpace spill,
    Segments segments,
    Map<Integer, BuildSide> builds) {}
