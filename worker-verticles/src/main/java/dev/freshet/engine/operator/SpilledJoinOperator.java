package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.PartitionWriter;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A Grace hash join. The lane's input goes to disk in the build side's partitions, which the
/// node's lanes then share out. One whose build rows are still too many is partitioned again.
final class SpilledJoinOperator implements Operator {
  private final Step.Join step;
  private final SpilledBuild build;
  private final LaneContext context;
  private final List<Integer> probeKeys;
  private final PartitionWriter input;
  private final MemoryPool.Charge charge;

  /// The pieces of a partition that this lane split, and the file that has them.
  private final Deque<JoinPartition> pieces = new ArrayDeque<>();

  private final SpillFile piecesFile;
  private boolean finished;
  private @Nullable Work work;

  /// What is done with one partition, a step at a time.
  interface Work extends AutoCloseable {
    /// The next output, on loan and perhaps empty; or nothing at the end.
    @Nullable Batch next();

    @Override
    void close();
  }

  SpilledJoinOperator(Step.Join step, SpilledBuild build, LaneContext context) {
    this.step = step;
    this.build = build;
    this.context = context;
    this.probeKeys = step.keys().stream().map(Step.JoinKey::probe).toList();
    this.input =
        new PartitionWriter(build.adopt(context.spill().newFile()), probeKeys, 0, context.memory());
    this.charge = context.memory().charge("a join");
    this.piecesFile = context.spill().newFile();
  }

  @Override
  public void accept(Batch batch) {
    input.add(batch);
  }

  @Override
  public void finish() {
    finished = true;
    build.addProbeRows(input.finish());
  }

  @Override
  public boolean isWaiting() {
    return finished && !build.hasAllProbeRows();
  }

  @Override
  public @Nullable Batch poll() {
    if (!finished) {
      return null;
    }
    if (work != null) {
      Batch output = work.next();
      if (output != null) {
        return output;
      }
      work.close();
      work = null;
    }
    if (pieces.isEmpty()) {
      piecesFile.close();
    }
    JoinPartition partition = pieces.isEmpty() ? build.claim() : pieces.pop();
    if (partition == null) {
      return null;
    }
    work =
        charge.trySet(partition.peakBytes()) || !partition.canSplit()
            ? new ChunkedJoin(step, partition, build.hasNullKey(), charge, context)
            : new Split(partition);
    return Batch.EMPTY;
  }

  /// Partitions both sides again, into `pieces`.
  private final class Split implements Work {
    private final int level;
    private final Iterator<Block> buildBlocks;
    private final Iterator<Block> probeBlocks;
    private final PartitionWriter builds;
    private final PartitionWriter probes;

    Split(JoinPartition whole) {
      List<Integer> buildKeys = step.keys().stream().map(Step.JoinKey::build).toList();
      level = whole.level();
      buildBlocks = whole.build().iterator();
      probeBlocks = whole.probe().iterator();
      builds = new PartitionWriter(piecesFile, buildKeys, level, context.memory());
      probes = new PartitionWriter(piecesFile, probeKeys, level, context.memory());
    }

    @Override
    public @Nullable Batch next() {
      if (buildBlocks.hasNext()) {
        builds.add(buildBlocks.next().read());
      } else if (probeBlocks.hasNext()) {
        probes.add(probeBlocks.next().read());
      } else {
        JoinPartition.pair(step.kind(), builds.finish(), probes.finish(), level + 1)
            .forEach(pieces::push);
        return null;
      }
      return Batch.EMPTY;
    }

    @Override
    public void close() {
      builds.close();
      probes.close();
    }
  }

  @Override
  public void close() {
    if (work != null) {
      work.close();
    }
    charge.close();
    input.close();
    piecesFile.close();
    build.leave();
  }
}
