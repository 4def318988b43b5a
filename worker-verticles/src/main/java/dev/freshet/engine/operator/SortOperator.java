package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorts a lane's rows. With a limit it keeps only the best, and turns away rows that the worst of
/// those already beats.
final class SortOperator implements Operator {
  /// The order and the prefixes that [RowSorter] works in.
  private static final int SORTER_BYTES_PER_ROW = 12;

  private final List<SortKey> keys;
  private final long limit;
  private final MemoryPool.Charge charge;
  private final Scratch scratch = new Scratch();
  private @Nullable BatchBuilder rows;

  /// The first key of the worst row kept, once the limit is reached.
  private @Nullable FlatVector threshold;

  private Batch sorted = Batch.EMPTY;
  private int[] order = {};
  private int emitted;

  SortOperator(Step.Sort step, MemoryPool memory) {
    keys = step.keys();
    limit = step.limit();
    charge = memory.charge("ORDER BY");
  }

  @Override
  public void accept(Batch batch) {
    if (rows == null) {
      rows = new BatchBuilder(batch.types());
    }
    scratch.reset();
    Selection contenders = contenders(batch);
    rows.appendRows(batch, contenders.rows(), contenders.size());
    charge.set(rows.retainedBytes() + (long) SORTER_BYTES_PER_ROW * rows.size());
    if (rows.size() >= Batch.ROWS && rows.size() / 2 >= limit) {
      rows = keepBest(rows.build());
    }
  }

  private Selection contenders(Batch batch) {
    if (threshold == null) {
      return Selection.all(batch.size());
    }
    SortKey key = keys.getFirst();
    FlatVector column = batch.column(key.column()).flatten(scratch);
    int[] kept = scratch.ints(batch.size());
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      kept[count] = row;
      count += key.compare(column, row, threshold, 0) <= 0 ? 1 : 0;
    }
    return new Selection(kept, count);
  }

  private BatchBuilder keepBest(Batch all) {
    int[] best = RowSorter.sort(all, keys);
    if (limit > 0 && !keys.isEmpty()) {
      int[] worst = {best[(int) limit - 1]};
      threshold = all.column(keys.getFirst().column()).take(worst, 1, Allocator.HEAP).copy();
    }
    BatchBuilder kept = new BatchBuilder(all.types());
    kept.appendRows(all, best, (int) limit);
    return kept;
  }

  @Override
  public void finish() {
    if (rows != null) {
      sorted = rows.build();
      order = RowSorter.sort(sorted, keys);
    }
  }

  @Override
  public @Nullable Batch poll() {
    int count = (int) Math.min(Math.min(order.length, limit) - emitted, Batch.ROWS);
    if (count == 0) {
      return null;
    }
    scratch.reset();
    int[] next = scratch.ints(count);
    System.arraycopy(order, emitted, next, 0, count);
    emitted += count;
    return sorted.take(next, count, scratch);
  }

  @Override
  public void close() {
    charge.close();
  }
}
