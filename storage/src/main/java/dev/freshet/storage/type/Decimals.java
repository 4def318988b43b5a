package dev.freshet.storage.type;

import dev.freshet.storage.error.FreshetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/// NUMERIC's range and rounding: 38 digits, 9 of them after the point, half away from zero.
public final class Decimals {
  public static final int PRECISION = 38;
  public static final int SCALE = 9;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  private Decimals() {}

  /// Ten to a power from 0 to 18.
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /// Whether a type is NUMERIC or BIGNUMERIC.
  public static boolean isDecimal(Type type) {
    return type == ScalarType.NUMERIC || type == ScalarType.BIGNUMERIC;
  }

  /// The digits after the point of NUMERIC or BIGNUMERIC.
  public static int maxScale(Type type) {
    return type == ScalarType.NUMERIC ? SCALE : BigNumerics.SCALE;
  }

  /// The digits before the point that a column of NUMERIC or BIGNUMERIC may declare.
  public static int maxWholeDigits(Type type) {
    return type == ScalarType.NUMERIC ? PRECISION - SCALE : BigNumerics.WHOLE_DIGITS;
  }

  /// The boxed form of a value as NUMERIC or BIGNUMERIC.
  public static BigDecimal normalize(Type type, BigDecimal value) {
    return type == ScalarType.NUMERIC ? normalize(value) : BigNumerics.normalize(value);
  }

  /// The boxed form of a value: rounded, and with the least scale from 0 to 9 that holds it.
  ///
  /// @throws FreshetException if the value is out of range
  public static BigDecimal normalize(BigDecimal value) {
    // Magnitude first: rescaling 1e999999999 would not end.
    long wholeDigits = value.signum() == 0 ? Long.MIN_VALUE : wholeDigits(value);
    if (wholeDigits < -SCALE) {
      return BigDecimal.ZERO;
    }
    if (wholeDigits <= PRECISION - SCALE) {
      BigDecimal rounded =
          value.setScale(Math.min(value.scale(), SCALE), RoundingMode.HALF_UP).stripTrailingZeros();
      if (wholeDigits(rounded) <= PRECISION - SCALE) {
        return rounded.scale() < 0 ? rounded.setScale(0) : rounded;
      }
    }
    throw FreshetException.invalidQuery("numeric overflow: " + value);
  }

  private static long wholeDigits(BigDecimal value) {
    return (long) value.precision() - value.scale();
  }

  /// The 128-bit two's-complement integer with these halves.
  public static BigInteger toBigInteger(long high, long low) {
    return high == low >> 63
        ? BigInteger.valueOf(low)
        : new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }
}
