package dev.freshet.engine.hash;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import org.jspecify.annotations.Nullable;

/// A set of longs from a narrow range, as a bit for each. Counting the bits before a key's own
/// numbers the keys with no hashing, in a twentieth of the memory of an array indexed by key.
final class DenseKeys {
  /// A megabyte of bits is worth having for any number of keys.
  private static final long FREE_RANGE = 1L << 23;

  private static final long MAX_RANGE_PER_KEY = 256;
  private static final long MAX_RANGE = 1L << 31;

  private final long min;
  private final long range;
  private final long[] words;
  private final int[] keysBefore;

  private DenseKeys(LongVector keys, long min, long range) {
    this.min = min;
    this.range = range;
    // The bit at `range` stays clear, and stands for every value outside the range.
    words = new long[(int) (range >>> 6) + 1];
    long[] values = keys.values();
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        long bit = values[row] - min;
        words[(int) (bit >>> 6)] |= 1L << bit;
      }
    }
    keysBefore = new int[words.length + 1];
    for (int word = 0; word < words.length; word++) {
      keysBefore[word + 1] = keysBefore[word] + Long.bitCount(words[word]);
    }
  }

  /// The keys that are not NULL, or nothing if they are not longs or lie too far apart.
  static @Nullable DenseKeys of(FlatVector vector) {
    if (!(vector instanceof LongVector keys)) {
      return null;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        min = Math.min(min, keys.values()[row]);
        max = Math.max(max, keys.values()[row]);
      }
    }
    if (min > max) {
      return new DenseKeys(keys, 0, 0);
    }
    long widest = Math.clamp(MAX_RANGE_PER_KEY * keys.size(), FREE_RANGE, MAX_RANGE);
    return Long.compareUnsigned(max - min, widest) < 0
        ? new DenseKeys(keys, min, max - min + 1)
        : null;
  }

  int size() {
    return keysBefore[words.length];
  }

  /// Each value's rank among the keys, or -1. NULL slots are looked up like any other.
  int[] find(long[] values, int rows, Allocator allocator) {
    int[] ids = allocator.ints(rows);
    for (int row = 0; row < rows; row++) {
      long bit = bitOf(values[row]);
      int index = (int) (bit >>> 6);
      long upToKey = words[index] << ~bit; // The key's bit is now the sign.
      ids[row] = ((keysBefore[index] + Long.bitCount(upToKey)) & (int) (upToKey >> 63)) - 1;
    }
    return ids;
  }

  /// Sets each flag to 1 if its value is a key, and otherwise to 0.
  void test(long[] values, int size, long[] flags) {
    for (int i = 0; i < size; i++) {
      long bit = bitOf(values[i]);
      flags[i] = (words[(int) (bit >>> 6)] >>> bit) & 1;
    }
  }

  long retainedBytes() {
    return 12L * words.length;
  }

  private long bitOf(long value) {
    long bit = value - min;
    return Long.compareUnsigned(bit, range) < 0 ? bit : range;
  }
}
