package dev.freshet.storage.vector;

import java.util.stream.IntStream;

/// Some rows of a batch: the first `size` of `rows`, ascending and distinct.
public record Selection(int[] rows, int size) {
  private static final int[] IDENTITY = IntStream.range(0, 1 << 16).toArray();

  public static Selection all(int size) {
    return new Selection(
        size <= IDENTITY.length ? IDENTITY : IntStream.range(0, size).toArray(), size);
  }

  /// The rows from `from` up to `to` whose flag is `wanted`.
  public static Selection where(
      boolean[] flags, boolean wanted, int from, int to, Allocator allocator) {
    int[] rows = allocator.ints(to - from);
    int count = 0;
    for (int row = from; row < to; row++) {
      rows[count] = row;
      count += flags[row] == wanted ? 1 : 0;
    }
    return new Selection(rows, count);
  }

  /// Those of these rows whose flag, 0 or 1, is set. A test runs much faster in a loop of its own
  /// that fills the flags, which the compiler can vectorize, than within this one.
  public Selection keep(long[] flags, Allocator allocator) {
    int[] kept = allocator.ints(size);
    int count = 0;
    for (int i = 0; i < size; i++) {
      kept[count] = rows[i];
      count += (int) flags[i];
    }
    return new Selection(kept, count);
  }

  /// What `values` holds at each of these rows.
  public int[] pick(int[] values, Allocator allocator) {
    return isPrefix() ? values : Gather.ints(values, rows, size, allocator);
  }

  /// These rows less `subset`, which has none but these.
  public Selection without(Selection subset, Allocator allocator) {
    int[] rest = allocator.ints(size);
    int removed = 0;
    for (int i = 0; i < size; i++) {
      rest[i - removed] = rows[i];
      removed += removed < subset.size && subset.rows[removed] == rows[i] ? 1 : 0;
    }
    return new Selection(rest, size - removed);
  }

  /// Whether these are the rows from zero with no gap, so that a loop need not look at `rows`.
  public boolean isPrefix() {
    return size == 0 || rows[size - 1] == size - 1;
  }
}
