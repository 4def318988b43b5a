package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorts a lane's rows. With a limit it keeps only the best, and turns away rows that the worst of
/// those already beats.
///
/// Rows are sorted in runs of a bounded size, so that no step is long, and the runs are merged.
/// They move to disk whenever they outgrow the sort's share of memory.
final class SortOperator implements Operator {
  /// The order and the prefixes that [RowSorter] works in, and a spare of each.
  private static final int SORTER_BYTES_PER_ROW = 24;

  private static final int MAX_RUN_ROWS = 1 << 20;
  private static final long MAX_RUN_BYTES = 64 << 20;

  private final List<SortKey> keys;
  private final long limit;
  private final MemoryPool.Charge charge;
  private final boolean alwaysSpills;
  private final SortedRuns runs;
  private final Scratch scratch = new Scratch();
  private @Nullable BatchBuilder rows;

  /// Known once the limit is reached.
  private @Nullable Threshold threshold;

  /// The rows to make room for at once: those of the last run, if it filled up.
  private int expectedRows;

  private boolean finished;
  private @Nullable Run output;

  SortOperator(Step.Sort step, LaneContext context) {
    keys = step.keys();
    limit = step.limit();
    charge = context.memory().charge("ORDER BY");
    alwaysSpills = context.spill().isForced();
    runs = new SortedRuns(step, context);
  }

  @Override
  public void accept(Batch batch) {
    scratch.reset();
    Selection contenders = contenders(batch);
    if (limit == 0 || contenders.size() == 0) {
      return;
    }
    BatchBuilder open = rows == null ? new BatchBuilder(batch.types()) : rows;
    open.reserve(expectedRows);
    expectedRows = 0;
    open.appendRows(batch, contenders.rows(), contenders.size());
    if (open.size() >= Batch.ROWS && open.size() / 2 >= limit) {
      open = keepBest(open.build());
    }
    rows = open;
    long bytes = open.retainedBytes();
    long peakBytes = MemoryPool.withRoomToGrow(bytes) + (long) SORTER_BYTES_PER_ROW * open.size();
    if (alwaysSpills || !charge.trySet(runs.residentBytes() + peakBytes)) {
      endRun();
      runs.spill();
    } else if (open.size() > MAX_RUN_ROWS - 2 * Batch.ROWS || bytes > MAX_RUN_BYTES) {
      expectedRows = bytes > MAX_RUN_BYTES ? 0 : MAX_RUN_ROWS;
      endRun();
    }
  }

  private void endRun() {
    if (rows != null) {
      runs.add(rows.build());
      rows = null;
    }
    charge.force(runs.residentBytes());
  }

  private Selection contenders(Batch batch) {
    Selection all = Selection.all(batch.size());
    return threshold == null
        ? all
        : threshold.select(batch.column(keys.getFirst().column()), all, scratch);
  }

  private BatchBuilder keepBest(Batch all) {
    int[] best = RowSorter.sort(all, keys);
    if (!keys.isEmpty()) {
      SortKey first = keys.getFirst();
      threshold = Threshold.at(first, all.column(first.column()), best[(int) limit - 1]);
    }
    BatchBuilder kept = new BatchBuilder(all.types());
    kept.appendRows(all, best, (int) limit);
    return kept;
  }

  @Override
  public void finish() {
    endRun();
    finished = true;
  }

  @Override
  public @Nullable Batch poll() {
    if (output != null) {
      return output.next();
    }
    if (runs.write()) {
      return Batch.EMPTY;
    }
    if (rows == null) {
      charge.force(runs.residentBytes());
    }
    if (!finished) {
      return null;
    }
    output = runs.mergeAll();
    return Batch.EMPTY;
  }

  @Override
  public void close() {
    charge.close();
    runs.close();
  }
}
