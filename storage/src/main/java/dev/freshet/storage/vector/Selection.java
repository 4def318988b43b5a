package dev.freshet.storage.vector;

import java.util.stream.IntStream;

/// Some rows of a batch: the first `size` of `rows`, ascending and distinct.
public record Selection(int[] rows, int size) {
  private static final int[] IDENTITY = IntStream.range(0, 1 << 16).toArray();

  public static Selection all(int size) {
    return new Selection(
        size <= IDENTITY.length ? IDENTITY : IntStream.range(0, size).toArray(), size);
  }

  /// Whether these are the rows from zero with no gap, so that a loop need not look at `rows`.
  public boolean isPrefix() {
    return size == 0 || rows[size - 1] == size - 1;
  }
}
