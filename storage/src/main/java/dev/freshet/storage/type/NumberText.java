package dev.freshet.storage.type;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ValueText.excerpt;

import dev.freshet.storage.error.FreshetException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/// Numbers as text. Java's parsers do the work, once the forms that only Java has are kept out.
final class NumberText {
  /// Reading a decimal takes time quadratic in its digits.
  private static final int MAX_NUMERIC_LENGTH = 4096;

  private NumberText() {}

  static long parseInt64(String text) {
    String number = text.trim();
    int sign = number.startsWith("-") || number.startsWith("+") ? 1 : 0;
    try {
      if (number.regionMatches(true, sign, "0x", 0, 2) && isAscii(number)) {
        return Long.decode(number);
      }
      return Long.parseLong(requireDecimal(number));
    } catch (NumberFormatException _) {
      throw invalidQuery("Bad int64 value: " + excerpt(text));
    }
  }

  static double parseFloat64(String text) {
    String number = text.trim();
    try {
      return Double.parseDouble(requireDecimal(number));
    } catch (NumberFormatException _) {
      return switch (number.toLowerCase(Locale.ROOT)) {
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        case "nan", "+nan", "-nan" -> Double.NaN;
        default -> throw invalidQuery("Bad double value: " + excerpt(text));
      };
    }
  }

  static BigDecimal parseDecimal(ScalarType type, String text) {
    try {
      if (text.length() > MAX_NUMERIC_LENGTH) {
        throw new NumberFormatException();
      }
      return Decimals.normalize(type, new BigDecimal(requireDecimal(text.trim())));
    } catch (NumberFormatException | FreshetException _) {
      throw invalidQuery("Invalid " + type + " value: " + excerpt(text));
    }
  }

  /// C's `%.15g` if that reads back as the same value, and otherwise `%.17g`.
  static String format(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    int precision = 15;
    BigDecimal digits = significant(value, precision);
    if (digits.doubleValue() != value) {
      precision = 17;
      digits = significant(value, precision);
    }
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < precision
        ? digits.toPlainString()
        : String.format(
            Locale.ROOT, "%se%+03d", digits.movePointLeft(exponent).toPlainString(), exponent);
  }

  private static BigDecimal significant(double value, int digits) {
    return new BigDecimal(value, new MathContext(digits, RoundingMode.HALF_EVEN))
        .stripTrailingZeros();
  }

  /// Keeps out other scripts' digits, hexadecimal floats, and suffixes as in `1d` and `1f`.
  private static String requireDecimal(String number) {
    for (int i = 0; i < number.length(); i++) {
      char c = number.charAt(i);
      if ((c < '0' || c > '9') && "+-.eE".indexOf(c) < 0) {
        throw new NumberFormatException();
      }
    }
    return number;
  }

  private static boolean isAscii(String text) {
    return text.chars().allMatch(c -> c < 0x80);
  }
}
