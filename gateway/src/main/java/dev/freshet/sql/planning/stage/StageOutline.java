package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Stage.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a stage does, in EXPLAIN's words.
///
/// @param scan if it starts with one
public record StageOutline(Placement placement, List<String> steps, @Nullable ScanOutline scan) {}
