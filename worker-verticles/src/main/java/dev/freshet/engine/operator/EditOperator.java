package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Written;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.RowAddress;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Writes the new rows of a lane's edits, and gathers the positions of the old ones by file.
final class EditOperator implements Operator {
  /// Adding up the bitmaps' sizes takes too long to do for every batch.
  private static final int ROWS_BETWEEN_CHARGES = 1 << 18;

  private final Step.Write step;
  private final WriteOperator writer;
  private final MemoryPool.Charge charge;
  private final Int2ObjectMap<RoaringBitmap> removed = new Int2ObjectOpenHashMap<>();
  private long replaced;
  private long unchargedRows;
  private boolean finished;

  EditOperator(Step.Write step, LaneContext context) {
    this.step = step;
    this.writer = new WriteOperator(step, context);
    this.charge = context.memory().charge("the rows that a statement removes");
  }

  @Override
  public void accept(Batch batch) {
    int width = batch.columns().size() - 2;
    var addresses = (LongVector) batch.column(width).flatten(Allocator.HEAP);
    var writes = (LongVector) batch.column(width + 1).flatten(Allocator.HEAP);
    int[] written = new int[batch.size()];
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      int isWritten = (int) writes.values()[row];
      written[count] = row;
      count += isWritten;
      if (!addresses.isNull(row)) {
        remove(addresses.values()[row]);
        replaced += isWritten;
      }
    }
    if (count > 0) {
      Batch rows = new Batch(batch.size(), batch.columns().subList(0, width));
      writer.accept(count == batch.size() ? rows : rows.take(written, count, Allocator.HEAP));
    }
    unchargedRows += batch.size();
    if (unchargedRows >= ROWS_BETWEEN_CHARGES) {
      unchargedRows = 0;
      charge.set(removed.values().stream().mapToLong(RoaringBitmap::getLongSizeInBytes).sum());
    }
  }

  private void remove(long address) {
    RoaringBitmap positions =
        removed.computeIfAbsent(RowAddress.file(address), _ -> new RoaringBitmap());
    if (!positions.checkedAdd(RowAddress.position(address))) {
      step.removes().checkRepeat();
    }
  }

  @Override
  public void finish() {
    writer.finish();
    finished = true;
  }

  /// A batch for each file that loses rows, so that none is large, and then the new files.
  @Override
  public @Nullable Batch poll() {
    if (!finished || removed.isEmpty()) {
      return writer.poll();
    }
    int file = removed.keySet().iterator().nextInt();
    RoaringBitmap positions = removed.remove(file);
    positions.runOptimize();
    var removal = new Written.Removal(file, Positions.wrap(positions), replaced);
    replaced = 0;
    return Written.toBatch(List.of(removal));
  }

  @Override
  public void close() {
    charge.close();
    writer.close();
  }
}
