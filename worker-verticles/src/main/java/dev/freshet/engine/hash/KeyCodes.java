package dev.freshet.engine.hash;

import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Numbers one key's values from zero: by their place in a dictionary, or in a range of integers.
final class KeyCodes {
  /// What a batch does to the numbering.
  enum Fit {
    SAME,
    CHANGED,
    NONE
  }

  /// A range is this much wider than its values at each end, so that it soon stops changing.
  private static final int MARGIN_SHARE = 32;

  /// Few enough to keep, even when a batch has only one of them.
  private static final int FEW = 64;

  private final int maxCount;
  private @Nullable FlatVector dictionary;
  private long least;
  private int count;

  KeyCodes(int maxCount) {
    this.maxCount = maxCount;
  }

  int count() {
    return count;
  }

  /// Changes the numbering, if need be, to one that has the first `rows` of `key`.
  Fit fit(Vector key, int rows) {
    return switch (key) {
      case DictionaryVector coded -> fit(coded.dictionary());
      case ConstantVector constant -> fit(constant.value());
      case LongVector longs when longs.nulls() == null && rows > 0 -> fit(longs.values(), rows);
      case FlatVector _ -> Fit.NONE;
    };
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  private Fit fit(FlatVector entries) {
    Fit fit = entries == dictionary ? Fit.SAME : Fit.CHANGED;
    dictionary = entries;
    count = entries.size();
    return fit;
  }

  private Fit fit(long[] values, int rows) {
    long min = values[0];
    long max = values[rows - 1];
    if (Math.abs(max - min) > maxCount) {
      return Fit.NONE; // Most keys that are too wide show it at once.
    }
    for (int row = 0; row < rows; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    if (min < Long.MIN_VALUE / 4 || max > Long.MAX_VALUE / 4 || max - min >= maxCount) {
      return Fit.NONE;
    }
    if (dictionary == null && count > 0) {
      long low = Math.min(min, least);
      long high = Math.max(max, least + count - 1);
      if (high - low < count) {
        return Fit.SAME;
      }
      if (high - low < 2 * (max - min) + FEW) { // Or else the values have moved on.
        min = low;
        max = high;
      }
    }
    long margin = (max - min) / MARGIN_SHARE;
    dictionary = null;
    least = min - margin;
    count = (int) (max + margin - least + 1);
    return Fit.CHANGED;
  }

  /// Makes each row's number the last digit of its `combined`, for a key that [#fit] has seen.
  void append(Vector key, int[] combined, int rows) {
    int radix = count;
    if (key instanceof DictionaryVector(int _, int[] codes, FlatVector _)) {
      for (int row = 0; row < rows; row++) {
        combined[row] = combined[row] * radix + codes[row];
      }
    } else if (key instanceof LongVector longs) {
      long[] values = longs.values();
      int base = (int) least;
      for (int row = 0; row < rows; row++) {
        combined[row] = combined[row] * radix + ((int) values[row] - base);
      }
    }
  }
}
