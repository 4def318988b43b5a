package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;

/// Where some rows' bytes or elements lie, counted from `origin`, the start of the first.
record Ranges(int size, int origin, int[] starts, int[] ends) {
  static Ranges read(IntegerReader offsets, int first, Selection rows, Allocator allocator) {
    int size = rows.size();
    int[] starts = allocator.ints(size);
    int[] ends = allocator.ints(size);
    // With no gaps, each row ends where the next starts, and one read gives both.
    boolean gapless = rows.isPrefix();
    long[] from =
        gapless ? offsets.range(first, size + 1, allocator) : offsets.read(first, rows, allocator);
    long[] to = gapless ? from : offsets.read(first + 1, rows, allocator);
    int shift = gapless ? 1 : 0;
    int origin = (int) from[0];
    for (int i = 0; i < size; i++) {
      starts[i] = (int) from[i] - origin;
      ends[i] = (int) to[i + shift] - origin;
    }
    return new Ranges(size, origin, starts, ends);
  }

  /// The distance from the first start to the last end.
  int span() {
    return size == 0 ? 0 : ends[size - 1];
  }

  int totalLength() {
    int total = 0;
    for (int i = 0; i < size; i++) {
      total += ends[i] - starts[i];
    }
    return total;
  }
}
