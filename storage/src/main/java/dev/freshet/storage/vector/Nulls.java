package dev.freshet.storage.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Operations on null masks, where an absent mask means that no row is NULL.
public final class Nulls {
  private Nulls() {}

  /// The rows that are NULL in either mask. May return one of the two.
  public static boolean @Nullable [] union(
      boolean @Nullable [] left, boolean @Nullable [] right, int size, Allocator allocator) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    boolean[] union = allocator.booleans(size);
    for (int row = 0; row < size; row++) {
      union[row] = left[row] | right[row];
    }
    return union;
  }

  /// A mask that the caller may write to.
  public static boolean[] copy(boolean @Nullable [] nulls, int size, Allocator allocator) {
    boolean[] copy = allocator.booleans(size);
    if (nulls == null) {
      Arrays.fill(copy, 0, size, false);
    } else {
      System.arraycopy(nulls, 0, copy, 0, size);
    }
    return copy;
  }

  static long retainedBytes(boolean @Nullable [] nulls) {
    return nulls == null ? 0 : nulls.length;
  }
}
