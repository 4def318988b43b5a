package dev.freshet.engine.operator;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.PartitionWriter;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Gathers a join's build rows: in memory while a table of them would fit, and then on disk.
public final class BuildCollector implements AutoCloseable {
  private final Step.Join join;
  private final List<Integer> keys;
  private final MemoryPool memory;
  private final boolean alwaysSpills;
  private final MemoryPool.Charge charge;
  private final SpillFile file;
  private final Queue<Batch> parts = new ArrayDeque<>();
  private long bytes;
  private long rows;
  private @Nullable PartitionWriter overflow;
  private boolean hasNullKey;

  public BuildCollector(Step.Join join, MemoryPool memory, SpillSpace spill) {
    this.join = join;
    this.keys = join.keys().stream().map(Step.JoinKey::build).toList();
    this.memory = memory;
    this.alwaysSpills = spill.isForced();
    this.charge = memory.charge("a join");
    this.file = spill.newFile();
  }

  /// Keeps a batch. Call [#spill] until it returns false before the next.
  public void add(Batch batch) {
    if (batch.size() == 0) {
      return;
    }
    parts.add(batch);
    bytes += batch.retainedBytes();
    rows += batch.size();
    if (overflow == null
        && (alwaysSpills || !charge.trySet(ResidentBuild.peakBytes(bytes, rows)))) {
      overflow = new PartitionWriter(file, keys, 0, memory);
    }
  }

  /// Moves one batch to disk, or returns false if none has to go.
  public boolean spill() {
    if (overflow == null || parts.isEmpty()) {
      return false;
    }
    Batch part = parts.remove();
    overflow.add(part);
    if (join.kind() == JoinKind.IN_MARK) {
      Vector key = part.column(keys.getFirst());
      hasNullKey |= IntStream.range(0, part.size()).anyMatch(key::isNull);
    }
    bytes -= part.retainedBytes();
    charge.force(bytes);
    return true;
  }

  /// The build side for `lanes` lanes, which `wakeLanes` wakes when they have waited for each
  /// other. It has a filter for each key whose number is in `filteredKeys`.
  public BuildSide finish(Set<Integer> filteredKeys, int lanes, Runnable wakeLanes) {
    return overflow == null
        ? new ResidentBuild(join, parts, filteredKeys, lanes, charge)
        : new SpilledBuild(join.kind(), file, overflow.finish(), hasNullKey, lanes, wakeLanes);
  }

  /// Frees what was gathered. Once there is a build side, no lane may still be at work on it.
  @Override
  public void close() {
    parts.clear();
    charge.close();
    if (overflow != null) {
      overflow.close();
    }
    file.close();
  }
}
