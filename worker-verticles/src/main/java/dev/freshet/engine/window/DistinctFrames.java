package dev.freshet.engine.window;

import dev.freshet.storage.vector.Allocator;

/// A page's frames, without repeats. The first stands for every empty one.
///
/// @param codes for each row, which of them it has
record DistinctFrames(int count, long[] starts, long[] ends, int[] codes) {
  static DistinctFrames of(Spans frames, int rows, Allocator allocator) {
    long[] starts = allocator.longs(rows + 1);
    long[] ends = allocator.longs(rows + 1);
    int[] codes = allocator.ints(rows);
    starts[0] = 0;
    ends[0] = 0;
    int last = 0;
    for (int row = 0; row < rows; row++) {
      long start = frames.starts()[row];
      long end = frames.ends()[row];
      if (start < end && (start != starts[last] || end != ends[last])) {
        starts[++last] = start;
        ends[last] = end;
      }
      codes[row] = start < end ? last : 0;
    }
    return new DistinctFrames(last + 1, starts, ends, codes);
  }
}
