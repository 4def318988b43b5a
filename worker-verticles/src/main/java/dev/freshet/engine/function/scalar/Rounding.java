package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/// Rounding to a number of decimal digits, which may be negative. A FLOAT64 is taken at its exact
/// binary value.
final class Rounding {
  /// No value has a digit that matters further than this from the point.
  private static final int MAX_DIGITS = 400;

  private static final int MAX_POWER_OF_TEN = 18;

  private Rounding() {}

  static double towardZero(double x) {
    return x < 0 ? Math.ceil(x) : Math.floor(x);
  }

  static double halfAway(double x) {
    double whole = towardZero(x);
    return Math.abs(x - whole) >= 0.5 ? whole + Math.signum(x) : whole;
  }

  /// Rounds `x * 10^digits` half away from zero or down, or gives NaN if doubles cannot be sure.
  static double scaled(double x, int digits, RoundingMode mode) {
    double scaled = x * (double) Decimals.powerOfTen(digits);
    double rounded = mode == RoundingMode.DOWN ? towardZero(scaled) : halfAway(scaled);
    // The product's own rounding can move it onto a turning point, but never across one.
    double turningPoint = mode == RoundingMode.DOWN ? 0 : 0.5;
    boolean sure = Math.abs(scaled) < 0x1p51 && Math.abs(scaled - rounded) != turningPoint;
    return sure ? rounded : Double.NaN;
  }

  static Kernel floats(String name, RoundingMode mode) {
    return FloatKernels.binary(name, (x, digits) -> round(x, clamp((long) digits), mode));
  }

  static Kernel decimals(RoundingMode mode) {
    return call -> RowFunction.evaluate(call, call.argument(0).type(), row -> round(row, mode));
  }

  static BigDecimal withNamedMode(Row row) {
    return switch (row.text(2).toUpperCase(Locale.ROOT)) {
      case "ROUND_HALF_AWAY_FROM_ZERO" -> round(row, RoundingMode.HALF_UP);
      case "ROUND_HALF_EVEN" -> round(row, RoundingMode.HALF_EVEN);
      default -> throw invalidQuery("Invalid rounding mode: " + ValueText.excerpt(row.text(2)));
    };
  }

  private static BigDecimal round(Row row, RoundingMode mode) {
    return row.decimal(0).setScale(Math.min(clamp(row.integer(1, 0)), BigNumerics.SCALE), mode);
  }

  private static double round(double x, int digits, RoundingMode mode) {
    if (digits >= 0 && digits <= MAX_POWER_OF_TEN) {
      double scaled = scaled(x, digits, mode);
      if (!Double.isNaN(scaled)) {
        return scaled / (double) Decimals.powerOfTen(digits);
      }
    }
    return Double.isFinite(x)
        ? Math.copySign(new BigDecimal(x).setScale(digits, mode).doubleValue(), x)
        : x;
  }

  private static int clamp(long digits) {
    return Math.clamp(digits, -MAX_DIGITS, MAX_DIGITS);
  }
}
