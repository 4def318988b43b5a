package dev.freshet.engine.operator;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.SortKey;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Several runs as one. Of rows that tie, those of an earlier run come first.
///
/// Only keys are looked at row by row. What each run gave to a batch is a range of its own current
/// batch, so the columns are copied range by range and then put in order.
final class Merge implements Run {
  private final List<SortKey> keys;
  private final Cursor[] cursors;
  private final IntHeapPriorityQueue heap = new IntHeapPriorityQueue(this::compare);
  private final Scratch scratch = new Scratch();
  private final int batchRows;
  private long rowsLeft;

  private final class Cursor {
    final Run run;
    final FlatVector[] keyColumns = new FlatVector[keys.size()];
    Batch batch = Batch.EMPTY;
    boolean ended;

    /// The first row not yet copied, and the first not yet chosen.
    int copied;

    int row;

    Cursor(Run run) {
      this.run = run;
    }

    /// Returns whether it was out of rows, and now has more.
    boolean refill() {
      if (ended || row < batch.size()) {
        return false;
      }
      Batch next = run.next();
      ended = next == null;
      batch = next == null ? Batch.EMPTY : next;
      copied = 0;
      row = 0;
      for (int i = 0; !ended && i < keyColumns.length; i++) {
        keyColumns[i] = batch.column(keys.get(i).column()).flatten(Allocator.HEAP);
      }
      return !ended;
    }
  }

  /// Gives at most `limit` rows, at most `batchRows` at a time.
  Merge(List<Run> runs, List<SortKey> keys, long limit, int batchRows) {
    this.keys = keys;
    this.cursors = runs.stream().map(Cursor::new).toArray(Cursor[]::new);
    this.rowsLeft = limit;
    this.batchRows = batchRows;
  }

  @Override
  public @Nullable Batch next() {
    for (int i = 0; i < cursors.length; i++) {
      if (cursors[i].refill()) {
        heap.enqueue(i);
      }
    }
    if (heap.isEmpty() || rowsLeft == 0) {
      return null;
    }
    scratch.reset();
    int[] sources = scratch.ints(batchRows);
    int count = choose(sources, (int) Math.min(batchRows, rowsLeft));
    rowsLeft -= count;
    return gather(sources, count);
  }

  /// Notes which run each next row is in, until one's batch is used up, and counts them.
  private int choose(int[] sources, int most) {
    int count = 0;
    while (count < most) {
      sources[count] = heap.firstInt();
      Cursor least = cursors[sources[count++]];
      if (++least.row == least.batch.size()) {
        heap.dequeueInt();
        break;
      }
      heap.changed();
    }
    return count;
  }

  private Batch gather(int[] sources, int count) {
    BatchBuilder ranges = new BatchBuilder(cursors[sources[0]].batch.types());
    ranges.reserve(count);
    int[] places = scratch.ints(cursors.length);
    int[] rows = scratch.ints(count);
    for (int i = 0; i < cursors.length; i++) {
      Cursor cursor = cursors[i];
      places[i] = ranges.size();
      int chosen = 0;
      while (cursor.copied < cursor.row) {
        rows[chosen++] = cursor.copied++;
      }
      if (chosen > 0) {
        ranges.appendRows(cursor.batch, rows, chosen);
      }
    }
    for (int i = 0; i < count; i++) {
      rows[i] = places[sources[i]]++;
    }
    return ranges.build().take(rows, count, scratch);
  }

  private int compare(int leftRun, int rightRun) {
    Cursor left = cursors[leftRun];
    Cursor right = cursors[rightRun];
    for (int i = 0; i < keys.size(); i++) {
      int order = keys.get(i).compare(left.keyColumns[i], left.row, right.keyColumns[i], right.row);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(leftRun, rightRun);
  }
}
