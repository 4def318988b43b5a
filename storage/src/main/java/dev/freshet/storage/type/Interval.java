package dev.freshet.storage.type;

import dev.freshet.storage.error.FreshetException;
import java.math.BigInteger;

/// A boxed INTERVAL: three parts, each with its own sign and a range of 10,000 years.
///
/// `equals` tells 1 MONTH from 30 DAY, as arithmetic on dates does. SQL's equality and order do
/// not: they go by [#totalMicros].
public record Interval(long months, long days, long micros) {
  public static final long MICROS_PER_MINUTE = 60 * Longs.MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  public static final long DAYS_PER_MONTH = 30;

  private static final long MAX_MONTHS = 12 * 10_000;
  private static final long MAX_DAYS = 366 * 10_000;
  private static final long MAX_MICROS = MAX_DAYS * Longs.MICROS_PER_DAY;

  /// @throws FreshetException if a part is out of range
  public Interval {
    check("months", months, MAX_MONTHS);
    check("days", days, MAX_DAYS);
    check("microseconds", micros, MAX_MICROS);
  }

  /// Parts of any size, divided. What is left of the months passes to the days, and of the days to
  /// the time, which is cut toward zero.
  public static Interval quotient(
      BigInteger months, BigInteger days, BigInteger micros, BigInteger divisor) {
    BigInteger[] ofMonths = months.divideAndRemainder(divisor);
    BigInteger[] ofDays =
        ofMonths[1]
            .multiply(BigInteger.valueOf(DAYS_PER_MONTH))
            .add(days)
            .divideAndRemainder(divisor);
    BigInteger ofMicros =
        ofDays[1].multiply(BigInteger.valueOf(Longs.MICROS_PER_DAY)).add(micros).divide(divisor);
    try {
      return new Interval(
          ofMonths[0].longValueExact(), ofDays[0].longValueExact(), ofMicros.longValueExact());
    } catch (ArithmeticException _) {
      throw FreshetException.invalidQuery("Interval overflow");
    }
  }

  /// The length, with 30 days to a month and 24 hours to a day.
  public long totalMicros() {
    return (months * DAYS_PER_MONTH + days) * Longs.MICROS_PER_DAY + micros;
  }

  public Interval plus(Interval other) {
    return new Interval(months + other.months, days + other.days, micros + other.micros);
  }

  public Interval negated() {
    return new Interval(-months, -days, -micros);
  }

  /// The canonical form, `Y-M D H:M:S[.F]`.
  @Override
  public String toString() {
    return IntervalText.format(this);
  }

  private static void check(String part, long value, long most) {
    if (value < -most || value > most) {
      throw FreshetException.invalidQuery(
          "Interval field %s '%s' is out of range %s to %s".formatted(part, value, -most, most));
    }
  }
}
