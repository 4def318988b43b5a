package dev.freshet.engine.function.scalar;

import java.math.BigDecimal;
import java.math.MathContext;

/// Powers and logarithms to more digits than BIGNUMERIC has. Each throws `ArithmeticException` for
/// an argument outside its domain, or a result far out of range.
final class DecimalMath {
  private static final MathContext DIGITS = new MathContext(100);

  /// e to this power is above BIGNUMERIC's range, and its inverse rounds to zero.
  private static final BigDecimal MAX_EXPONENT = BigDecimal.valueOf(100);

  private static final int HALVINGS = 10;
  private static final int TERMS = 46;
  private static final BigDecimal MAX_WHOLE_POWER = BigDecimal.valueOf(1000);

  private DecimalMath() {}

  static BigDecimal sqrt(BigDecimal x) {
    return x.sqrt(DIGITS);
  }

  /// Taylor's series on a small fraction of `x`, squared back up.
  static BigDecimal exp(BigDecimal x) {
    if (x.abs().compareTo(MAX_EXPONENT) > 0) {
      if (x.signum() > 0) {
        throw new ArithmeticException("overflow");
      }
      return BigDecimal.ZERO;
    }
    BigDecimal small = x.divide(BigDecimal.valueOf(1L << HALVINGS), DIGITS);
    BigDecimal sum = BigDecimal.ONE;
    for (int n = TERMS; n > 0; n--) {
      sum = sum.multiply(small).divide(BigDecimal.valueOf(n), DIGITS).add(BigDecimal.ONE);
    }
    return sum.pow(1 << HALVINGS, DIGITS);
  }

  /// Two steps of Halley's method from a double's guess, each of which triples the good digits.
  static BigDecimal ln(BigDecimal x) {
    if (x.signum() <= 0) {
      throw new ArithmeticException("not positive");
    }
    BigDecimal guess = BigDecimal.valueOf(Math.log(x.doubleValue()));
    for (int step = 0; step < 2; step++) {
      BigDecimal power = exp(guess);
      BigDecimal error = x.subtract(power).divide(x.add(power), DIGITS);
      guess = guess.add(error.multiply(BigDecimal.TWO), DIGITS);
    }
    return guess;
  }

  static BigDecimal log(BigDecimal x, BigDecimal base) {
    return ln(x).divide(ln(base), DIGITS);
  }

  static BigDecimal pow(BigDecimal x, BigDecimal y) {
    boolean whole = y.scale() == 0;
    if (whole && y.abs().compareTo(MAX_WHOLE_POWER) <= 0) {
      return x.pow(y.intValue(), DIGITS);
    }
    if (x.signum() == 0 && y.signum() > 0) {
      return BigDecimal.ZERO;
    }
    BigDecimal size = exp(ln(whole ? x.abs() : x).multiply(y));
    return x.signum() < 0 && y.toBigInteger().testBit(0) ? size.negate() : size;
  }
}
