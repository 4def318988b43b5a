package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// CAST's FORMAT for a number, such as `$999,990.00S`.
///
/// @param whole the elements before the point: `0`, `9`, `X` and `,`
/// @param point `.`, `V`, or nothing
/// @param fraction the digits after it
/// @param sign `S`, `MI` or `PR` at the end, `^` for an `S` at the start, or nothing
/// @param exponent the letter that `EEEE` gives, or nothing
record NumberModel(
    String whole,
    String point,
    String fraction,
    String sign,
    String currency,
    String exponent,
    boolean lowerCase,
    boolean blankZero,
    boolean compact) {
  private static final int MAX_LENGTH = 1024;

  /// These may stand anywhere, once each.
  private static final Pattern FLAG = Pattern.compile("(?i)FM|[B$CL]");

  private static final Pattern SHAPE =
      Pattern.compile(
          "(?i)(?<lead>S?)(?<whole>(?:[09X][09X,G]*+)?)(?:(?<point>[.DV])(?<fraction>[09]*+))?"
              + "(?<exponent>(?:EEEE)?)(?<sign>(?:S|MI|PR)?)");

  static NumberModel of(String text) {
    if (text.matches("(?i)(FM)?(RN|TM[9E]?)(FM)?")) {
      throw notImplemented("the number format " + text);
    }
    List<String> flags = FLAG.matcher(text).results().map(MatchResult::group).toList();
    List<String> currencies = flags.stream().filter(flag -> flag.matches("(?i)[$CL]")).toList();
    Matcher shape = SHAPE.matcher(FLAG.matcher(text).replaceAll(""));
    check(
        text.length() <= MAX_LENGTH && shape.matches(),
        text,
        "its elements are unknown or out of order");
    List<String> upperFlags = flags.stream().map(NumberModel::upper).toList();
    check(
        currencies.size() <= 1 && Set.copyOf(upperFlags).size() == flags.size(),
        text,
        "it repeats an element");
    check(shape.group("lead").isEmpty() || shape.group("sign").isEmpty(), text, "it has two signs");
    NumberModel model =
        new NumberModel(
            upper(shape.group("whole")).replace('G', ','),
            upper(requireNonNullElse(shape.group("point"), "")).replace('D', '.'),
            requireNonNullElse(shape.group("fraction"), ""),
            shape.group("lead").isEmpty() ? upper(shape.group("sign")) : "^",
            currencies.isEmpty() ? "" : symbol(currencies.getFirst()),
            shape.group("exponent").isEmpty() ? "" : shape.group("exponent").substring(0, 1),
            shape.group("whole").replaceAll("[^xX]", "").startsWith("x"),
            upperFlags.contains("B"),
            upperFlags.contains("FM"));
    model.checkCombination(text);
    return model;
  }

  private void checkCombination(String text) {
    check(!whole.isEmpty() || !fraction.isEmpty(), text, "it has no digit");
    check(
        !isHex() || (whole.matches("[0X]+") && (point + exponent).isEmpty()),
        text,
        "X goes only with 0, a sign and FM");
    check(
        exponent.isEmpty() || (!whole.contains(",") && !point.equals("V")),
        text,
        "EEEE goes with no group separator and no V");
  }

  String write(BigDecimal number) {
    BigDecimal size = number.abs();
    int power = 0;
    if (!exponent.isEmpty() && size.signum() != 0) {
      size = size.round(new MathContext(fraction.length() + 1, RoundingMode.HALF_UP));
      power = size.precision() - size.scale() - 1;
    }
    size = size.movePointLeft(power).setScale(fraction.length(), RoundingMode.HALF_UP);
    String digits = digits(size);
    String body = digits.stripLeading();
    String text =
        " ".repeat(digits.length() - body.length())
            + before(number.signum() < 0)
            + currency
            + body
            + (exponent.isEmpty() ? "" : String.format(Locale.ROOT, "%s%+03d", exponent, power))
            + after(number.signum() < 0);
    String shown =
        blankZero && size.compareTo(BigDecimal.ONE) < 0 ? " ".repeat(text.length()) : text;
    return compact ? shown.strip() : shown;
  }

  /// The digits and what lies between them, after spaces for those that are unused.
  private String digits(BigDecimal size) {
    String pattern = exponent.isEmpty() ? whole : "0";
    String wholeDigits = size.toBigInteger().toString(isHex() ? 16 : 10);
    if (wholeDigits.equals("0") && !fraction.isEmpty()) {
      wholeDigits = "";
    }
    String shownPoint = point.equals("V") ? "" : point;
    if (wholeDigits.length() > pattern.replace(",", "").length()) {
      return (pattern + shownPoint + fraction).replaceAll("[09X]", "#");
    }
    int firstZero = pattern.contains("0") ? pattern.indexOf('0') : pattern.length();
    char[] out = new char[pattern.length()];
    int left = wholeDigits.length();
    for (int i = out.length - 1; i >= 0; i--) {
      if (pattern.charAt(i) == ',') {
        out[i] = left > 0 || i > firstZero ? ',' : ' ';
      } else if (left > 0) {
        out[i] = wholeDigits.charAt(--left);
      } else {
        out[i] = i >= firstZero ? '0' : ' ';
      }
    }
    String plain = size.toPlainString();
    String decimals = plain.substring(plain.length() - fraction.length());
    return (lowerCase ? new String(out) : upper(new String(out)))
        + shownPoint
        + (compact && !shownPoint.isEmpty() ? decimals.replaceFirst("0+$", "") : decimals);
  }

  private String before(boolean negative) {
    return switch (sign) {
      case "" -> negative ? "-" : " ";
      case "^" -> negative ? "-" : "+";
      case "PR" -> negative ? "<" : " ";
      default -> "";
    };
  }

  private String after(boolean negative) {
    return switch (sign) {
      case "S" -> negative ? "-" : "+";
      case "MI" -> negative ? "-" : " ";
      case "PR" -> negative ? ">" : " ";
      default -> "";
    };
  }

  private boolean isHex() {
    return whole.contains("X");
  }

  private static String symbol(String currency) {
    return switch (currency) {
      case "C" -> "USD";
      case "c" -> "usd";
      default -> "$";
    };
  }

  private static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  private static void check(boolean holds, String text, String problem) {
    if (!holds) {
      throw invalidQuery("Invalid number format '" + ValueText.excerpt(text) + "': " + problem);
    }
  }
}
