package dev.freshet.storage.type;

import dev.freshet.storage.error.FreshetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/// BIGNUMERIC's range and rounding: a 256-bit integer with 38 digits after the point.
public final class BigNumerics {
  public static final int SCALE = 38;

  /// The most digits before the point that BIGNUMERIC(p, s) may declare. Some values have 39.
  public static final int WHOLE_DIGITS = 38;

  private static final int BITS = 255;

  private BigNumerics() {}

  /// The boxed form of a value: rounded, and with the least scale from 0 to 38 that holds it.
  ///
  /// @throws FreshetException if the value is out of range
  public static BigDecimal normalize(BigDecimal value) {
    if (!holds(value)) {
      throw FreshetException.invalidQuery("BIGNUMERIC overflow: " + value);
    }
    BigDecimal rounded = rounded(value).stripTrailingZeros();
    return rounded.scale() < 0 ? rounded.setScale(0) : rounded;
  }

  /// Whether a value is in range once it is rounded.
  public static boolean holds(BigDecimal value) {
    long whole = wholeDigits(value);
    return whole <= WHOLE_DIGITS
        || (whole == WHOLE_DIGITS + 1 && unscaled(value).bitLength() <= BITS);
  }

  /// The value times 10^38.
  public static BigInteger unscaled(BigDecimal value) {
    return rounded(value).setScale(SCALE).unscaledValue();
  }

  private static BigDecimal rounded(BigDecimal value) {
    // Magnitude first: rescaling 1e-999999999 would not end.
    return wholeDigits(value) < -SCALE
        ? BigDecimal.ZERO
        : value.setScale(Math.min(value.scale(), SCALE), RoundingMode.HALF_UP);
  }

  private static long wholeDigits(BigDecimal value) {
    return value.signum() == 0 ? Long.MIN_VALUE : (long) value.precision() - value.scale();
  }
}
