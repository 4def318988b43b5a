package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;

/// A way to combine longs in any order.
enum LongOperation {
  ADD(0),
  MIN(Long.MAX_VALUE),
  MAX(Long.MIN_VALUE),
  AND(-1),
  OR(0),
  XOR(0);

  /// The value that changes no other.
  final long identity;

  LongOperation(long identity) {
    this.identity = identity;
  }

  /// Combines each row's value into its group's cell.
  void fold(Groups groups, long[] values, long[] cells) {
    int[] ids = groups.ids();
    if (this == MIN || this == MAX) {
      foldExtremes(ids, groups.rows(), values, cells, this == MIN ? -1 : 0);
    } else if (groups.count() == 1) {
      cells[0] = reduce(cells[0], values, groups.rows());
    } else {
      for (int row = 0; row < groups.rows(); row++) {
        cells[ids[row]] = apply(cells[ids[row]], values[row]);
      }
    }
  }

  /// Stores only a new extreme, which is rare, so no row waits for the one before it.
  ///
  /// @param flip no bits for the greatest, or all, which reverses the order
  private static void foldExtremes(int[] ids, int rows, long[] values, long[] cells, long flip) {
    for (int row = 0; row < rows; row++) {
      if ((values[row] ^ flip) > (cells[ids[row]] ^ flip)) {
        cells[ids[row]] = values[row];
      }
    }
  }

  private long reduce(long start, long[] values, int rows) {
    long result = start;
    for (int row = 0; row < rows; row++) {
      result = apply(result, values[row]);
    }
    return result;
  }

  /// Tests and not a switch, because the compiler lifts tests out of a loop.
  private long apply(long left, long right) {
    if (this == ADD) {
      return left + right;
    }
    if (this == AND) {
      return left & right;
    }
    return this == OR ? left | right : left ^ right;
  }
}
