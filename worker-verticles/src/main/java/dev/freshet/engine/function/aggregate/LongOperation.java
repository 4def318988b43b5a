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
    if (groups.count() == 1) {
      cells[0] = reduce(cells[0], values, groups.rows());
      return;
    }
    int[] ids = groups.ids();
    for (int row = 0; row < groups.rows(); row++) {
      cells[ids[row]] = apply(cells[ids[row]], values[row]);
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
    if (this == MIN) {
      return Math.min(left, right);
    }
    if (this == MAX) {
      return Math.max(left, right);
    }
    if (this == AND) {
      return left & right;
    }
    return this == OR ? left | right : left ^ right;
  }
}
