package dev.freshet.storage.vector;

import org.jspecify.annotations.Nullable;

/// The loops behind [Vector#take].
final class Gather {
  private Gather() {}

  static long[] longs(long[] values, int[] rows, int count, Allocator allocator) {
    long[] taken = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      taken[i] = values[rows[i]];
    }
    return taken;
  }

  static int[] ints(int[] values, int[] rows, int count, Allocator allocator) {
    int[] taken = allocator.ints(count);
    for (int i = 0; i < count; i++) {
      taken[i] = values[rows[i]];
    }
    return taken;
  }

  static boolean @Nullable [] nulls(
      boolean @Nullable [] nulls, int[] rows, int count, Allocator allocator) {
    if (nulls == null) {
      return null;
    }
    boolean[] taken = allocator.booleans(count);
    boolean any = false;
    for (int i = 0; i < count; i++) {
      taken[i] = nulls[rows[i]];
      any |= taken[i];
    }
    return any ? taken : null;
  }
}
