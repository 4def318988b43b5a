package dev.freshet.engine.operator;

import dev.freshet.storage.vector.Batch;

/// Walks a range of positions for each row, a batch of pairs at a time, however long the ranges.
final class RangeCursor {
  /// The row and the position of each pair that [#advance] found.
  final int[] rows = new int[Batch.ROWS];

  final int[] positions = new int[Batch.ROWS];

  private int[] starts = {};
  private int[] ends = {};
  private int rowCount;
  private int row;
  private int done;

  void start(int[] newStarts, int[] newEnds, int newRowCount) {
    starts = newStarts;
    ends = newEnds;
    rowCount = newRowCount;
    row = 0;
    done = 0;
  }

  boolean hasNext() {
    return row < rowCount;
  }

  /// Leaves out the rest of the row that the last batch ended within, if `settled` is true of it.
  void skipIf(boolean[] settled) {
    if (done > 0 && settled[row]) {
      row++;
      done = 0;
    }
  }

  /// Finds the next pairs, and counts them.
  int advance() {
    int count = 0;
    for (; row < rowCount; row++, done = 0) {
      int from = starts[row] + done;
      int length = Math.min(ends[row] - from, Batch.ROWS - count);
      for (int i = 0; i < length; i++) {
        rows[count + i] = row;
        positions[count + i] = from + i;
      }
      count += length;
      if (from + length < ends[row]) {
        done += length;
        break;
      }
    }
    return count;
  }
}
