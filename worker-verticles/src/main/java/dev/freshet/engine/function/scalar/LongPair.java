package dev.freshet.engine.function.scalar;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import org.jspecify.annotations.Nullable;

/// Two vectors as longs of one unit, which compare, add and subtract as their values do.
///
/// @param scale the digits after the point, for NUMERIC
record LongPair(long[] left, long[] right, int scale) {
  /// Nothing if the vectors do not hold longs, or are decimals that may not fit at one scale.
  static @Nullable LongPair of(FlatVector left, FlatVector right, Allocator allocator) {
    if (left instanceof LongVector longs) {
      return new LongPair(longs.values(), ((LongVector) right).values(), 0);
    }
    if (left instanceof DecimalVector a && right instanceof DecimalVector b) {
      int scale = Math.max(a.scale(), b.scale());
      long[] first = atScale(a, scale, allocator);
      long[] second = atScale(b, scale, allocator);
      return first == null || second == null ? null : new LongPair(first, second, scale);
    }
    return null;
  }

  /// Decimals at a scale no less than their own, or nothing if some may not fit in a long.
  static long @Nullable [] atScale(DecimalVector decimals, int scale, Allocator allocator) {
    if (decimals.high() != null) {
      return null;
    }
    long[] values = decimals.low();
    if (scale == decimals.scale()) {
      return values;
    }
    int size = decimals.size();
    long factor = Decimals.powerOfTen(scale - decimals.scale());
    long[] out = allocator.longs(size);
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      out[row] = values[row] * factor;
      magnitudes |= IntegerKernels.magnitude(values[row]);
    }
    return IntegerKernels.productFits(magnitudes, factor) ? out : null;
  }
}
