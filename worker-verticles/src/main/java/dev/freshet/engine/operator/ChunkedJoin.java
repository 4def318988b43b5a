package dev.freshet.engine.operator;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Joins one partition. It makes a table of as many build rows as fit, usually all, and passes the
/// probe rows over it; then the next chunk, and so on. That works even if all rows have one key.
///
/// Whether a probe row has had a match is kept on disk from one pass to the next.
final class ChunkedJoin implements SpilledJoinOperator.Work {
  private final Step.Join step;
  private final LaneContext context;
  private final boolean buildHasNullKey;
  private final MemoryPool.Charge charge;
  private final Queue<Block> unloaded;
  private final List<Block> probe;
  private final Queue<Batch> chunk = new ArrayDeque<>();
  private long chunkBytes;
  private long chunkRows;

  /// The pass under way, and how many probe blocks it has been given.
  private @Nullable JoinOperator pass;

  private int probed;
  private boolean passIsEnding;

  /// The marks of each probe block, from the passes before this one and from this one.
  private Marks earlier;

  private Marks marks;

  private record Marks(SpillFile file, List<Block> blocks) {}

  ChunkedJoin(
      Step.Join step,
      JoinPartition partition,
      boolean buildHasNullKey,
      MemoryPool.Charge charge,
      LaneContext context) {
    this.step = step;
    this.context = context;
    this.buildHasNullKey = buildHasNullKey;
    this.charge = charge;
    this.unloaded = new ArrayDeque<>(partition.build());
    this.probe = partition.probe();
    this.earlier = new Marks(context.spill().newFile(), List.of());
    this.marks = new Marks(context.spill().newFile(), new ArrayList<>());
  }

  @Override
  public @Nullable Batch next() {
    if (pass == null) {
      load();
      return Batch.EMPTY;
    }
    Batch output = pass.poll();
    if (output != null) {
      return output;
    }
    if (!passIsEnding) {
      feed(pass);
    } else if (unloaded.isEmpty()) {
      return null;
    } else {
      pass.close();
      pass = null;
      earlier.file().close();
      earlier = marks;
      marks = new Marks(context.spill().newFile(), new ArrayList<>());
    }
    return Batch.EMPTY;
  }

  /// Adds a block to the chunk, or starts a pass if no more fits. One block always does.
  private void load() {
    Block block = unloaded.peek();
    if (block != null) {
      chunkBytes += block.bytes();
      chunkRows += block.rows();
      if (charge.trySet(ResidentBuild.peakBytes(chunkBytes, chunkRows)) || chunk.isEmpty()) {
        chunk.add(unloaded.remove().read());
        return;
      }
    }
    ResidentBuild table = new ResidentBuild(step, chunk, Set.of(), 1, charge);
    pass = new JoinOperator(step, table, context.environment());
    chunkBytes = 0;
    chunkRows = 0;
    probed = 0;
    passIsEnding = false;
  }

  private void feed(JoinOperator join) {
    if (probed > 0 && !unloaded.isEmpty()) {
      int rows = probe.get(probed - 1).rows();
      marks.blocks().add(marks.file().write(new Batch(rows, List.of(join.marks(rows)))));
    }
    if (probed == probe.size()) {
      join.finish();
      passIsEnding = true;
      return;
    }
    Batch batch = probe.get(probed).read();
    LongVector known =
        earlier.blocks().isEmpty()
            ? firstMarks(batch)
            : (LongVector) earlier.blocks().get(probed).read().column(0);
    join.acceptForChunk(batch, known, unloaded.isEmpty());
    probed++;
  }

  /// What other partitions decide for IN: a NULL on either side makes a miss NULL.
  private @Nullable LongVector firstMarks(Batch batch) {
    if (step.kind() != JoinKind.IN_MARK) {
      return null;
    }
    Vector key = batch.column(step.keys().getFirst().probe());
    boolean[] unknown = new boolean[batch.size()];
    for (int row = 0; row < unknown.length; row++) {
      unknown[row] = buildHasNullKey || key.isNull(row);
    }
    return new LongVector(ScalarType.BOOL, unknown.length, new long[unknown.length], unknown);
  }

  @Override
  public void close() {
    charge.close();
    earlier.file().close();
    marks.file().close();
  }
}
