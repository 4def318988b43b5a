package dev.freshet.engine.function.scalar;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/// How one of FORMAT's conversions writes a number. Java's own formatter rounds a double's shortest
/// digits rather than its value, and has other rules for `%g` and for negative hexadecimals.
///
/// @param precision negative if there is none
record NumberForm(String flags, int width, int precision, char specifier) {
  private static final int USUAL_PRECISION = 6;
  private static final int LEAST_FIXED_EXPONENT = -4;

  String ofInteger(long value) {
    char kind = Character.toLowerCase(specifier);
    int radix =
        switch (kind) {
          case 'o' -> 8;
          case 'x' -> 16;
          default -> 10;
        };
    String digits =
        value == 0 && precision == 0 ? "" : Long.toUnsignedString(Math.abs(value), radix);
    digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
    String base = "";
    if (has('#') && value != 0 && radix != 10) {
      base = radix == 16 ? "0x" : "0";
    }
    String grouped =
        radix == 10 ? grouped(digits, 3, ',') : grouped(digits, 4, radix == 16 ? ':' : ',');
    return assemble(sign(value < 0) + base, grouped, precision < 0);
  }

  String ofDouble(double value) {
    if (Double.isFinite(value)) {
      return written(new BigDecimal(value), Math.copySign(1, value) < 0, RoundingMode.HALF_EVEN);
    }
    return assemble(sign(value < 0), Double.isNaN(value) ? "nan" : "inf", false);
  }

  String ofDecimal(BigDecimal value) {
    return written(value, value.signum() < 0, RoundingMode.HALF_UP);
  }

  private String written(BigDecimal value, boolean negative, RoundingMode mode) {
    int places = precision < 0 ? USUAL_PRECISION : precision;
    String digits =
        switch (Character.toLowerCase(specifier)) {
          case 'f' -> fixed(value.abs(), places, mode);
          case 'e' -> scientific(value.abs(), places, mode);
          default -> general(value.abs(), Math.max(places, 1), mode);
        };
    return assemble(sign(negative), digits, true);
  }

  private String fixed(BigDecimal value, int places, RoundingMode mode) {
    String text = value.setScale(places, mode).toPlainString();
    int point = places == 0 ? text.length() : text.indexOf('.');
    return grouped(text.substring(0, point), 3, ',')
        + (places == 0 && has('#') ? "." : text.substring(point));
  }

  private String scientific(BigDecimal value, int places, RoundingMode mode) {
    int exponent = exponent(value, places + 1, mode);
    return fixed(value.scaleByPowerOfTen(-exponent), places, mode)
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private String general(BigDecimal value, int digits, RoundingMode mode) {
    int exponent = exponent(value, digits, mode);
    String text =
        exponent >= LEAST_FIXED_EXPONENT && exponent < digits
            ? fixed(value, digits - 1 - exponent, mode)
            : scientific(value, digits - 1, mode);
    return has('#') || !text.contains(".") ? text : withoutTrailingZeros(text);
  }

  private static String withoutTrailingZeros(String text) {
    int suffix = text.contains("e") ? text.indexOf('e') : text.length();
    int end = suffix;
    while (text.charAt(end - 1) == '0') {
      end--;
    }
    return text.substring(0, text.charAt(end - 1) == '.' ? end - 1 : end) + text.substring(suffix);
  }

  private static int exponent(BigDecimal value, int digits, RoundingMode mode) {
    BigDecimal rounded = value.round(new MathContext(digits, mode));
    return value.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
  }

  private String grouped(String digits, int size, char separator) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < digits.length(); i++) {
      if (i > 0 && (digits.length() - i) % size == 0 && has('\'')) {
        text.append(separator);
      }
      text.append(digits.charAt(i));
    }
    return text.toString();
  }

  private String sign(boolean negative) {
    if (negative || has('+')) {
      return negative ? "-" : "+";
    }
    return has(' ') ? " " : "";
  }

  private String assemble(String prefix, String digits, boolean mayPadWithZeros) {
    boolean pads = mayPadWithZeros && has('0') && !has('-');
    String text =
        prefix
            + "0".repeat(pads ? Math.max(0, width - prefix.length() - digits.length()) : 0)
            + digits;
    return Character.isUpperCase(specifier) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }
}
