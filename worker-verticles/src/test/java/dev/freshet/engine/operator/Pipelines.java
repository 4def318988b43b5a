package dev.freshet.engine.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/// Runs steps within a budget, and checks that they give back their memory and their files.
final class Pipelines {
  static final Environment ENVIRONMENT = Environment.of(ZoneOffset.UTC, Instant.EPOCH);

  private final MemoryPool memory;
  private final SpillSpace spill;
  private long peakBytes;

  private Pipelines(long limitBytes, boolean alwaysSpill) {
    memory = new MemoryPool(limitBytes);
    spill = SpillSpace.open(SpillSpace.defaultFolder()).forQuery(alwaysSpill);
  }

  static Pipelines roomy() {
    return within(Long.MAX_VALUE);
  }

  static Pipelines within(long limitBytes) {
    return new Pipelines(limitBytes, false);
  }

  static Pipelines alwaysSpilling() {
    return new Pipelines(Long.MAX_VALUE, true);
  }

  long spilledBytes() {
    return spill.writtenBytes();
  }

  long peakBytes() {
    return peakBytes;
  }

  List<List<Object>> run(Batch input, Step... steps) {
    return run(List.of(steps), Map.of(), List.of(input));
  }

  /// Joins on a lane for each of `probes`.
  List<List<Object>> join(Step.Join join, Batch build, List<Batch> probes) {
    BuildCollector collector = new BuildCollector(join, memory, spill);
    for (Batch part : batches(build)) {
      collector.add(part.copy());
      while (collector.spill()) {
        peakBytes = Math.max(peakBytes, memory.chargedBytes());
      }
    }
    BuildSide side = collector.finish(Set.of(), probes.size(), () -> {});
    return run(List.of(join), Map.of(join.build(), side), probes);
  }

  /// The lanes take a step each in turn.
  private List<List<Object>> run(
      List<Step> steps, Map<Integer, BuildSide> builds, List<Batch> inputs) {
    LaneContext context = new LaneContext(ENVIRONMENT, memory, spill, null, builds);
    List<Pipeline> lanes = inputs.stream().map(_ -> new Pipeline(steps, context)).toList();
    List<Queue<Batch>> unread = inputs.stream().map(Pipelines::batches).toList();
    List<List<Object>> rows = new ArrayList<>();
    try {
      while (!lanes.stream().allMatch(Pipeline::isDone)) {
        for (int lane = 0; lane < lanes.size(); lane++) {
          Batch output = step(lanes.get(lane), unread.get(lane));
          for (int row = 0; output != null && row < output.size(); row++) {
            rows.add(output.row(row));
          }
          peakBytes = Math.max(peakBytes, memory.chargedBytes());
        }
      }
    } finally {
      lanes.forEach(Pipeline::close);
      assertThat(memory.chargedBytes()).isZero();
      assertThat(spill.writtenBytes() == 0 ? 0 : openSpillFiles()).isZero();
    }
    return rows;
  }

  private static Batch step(Pipeline lane, Queue<Batch> unread) {
    if (!lane.needsInput()) {
      return lane.isDone() || lane.isWaiting() ? null : lane.advance();
    }
    if (unread.isEmpty()) {
      lane.finish();
    } else {
      lane.accept(unread.remove());
    }
    return null;
  }

  private static Queue<Batch> batches(Batch rows) {
    Queue<Batch> batches = new ArrayDeque<>();
    for (int from = 0; from < rows.size(); from += Batch.ROWS) {
      batches.add(rows.slice(from, Math.min(from + Batch.ROWS, rows.size()), Allocator.HEAP));
    }
    return batches;
  }

  /// Spill files have no name, so only Linux can list them.
  private static long openSpillFiles() {
    File[] open = new File("/proc/self/fd").listFiles();
    return open == null ? 0 : Arrays.stream(open).filter(Pipelines::isSpillFile).count();
  }

  private static boolean isSpillFile(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString().contains("freshet-spill-");
    } catch (IOException _) {
      return false; // It was the listing's own.
    }
  }
}
