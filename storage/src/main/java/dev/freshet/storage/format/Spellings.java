package dev.freshet.storage.format;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.text.Normalizer;
import java.time.Month;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads values as people and spreadsheets spell them, by respelling them for [ValueText].
final class Spellings {
  /// Longer text is no number or date, and is kept from the patterns, which recurse.
  private static final int MAX_LENGTH = 400;

  private static final Pattern NUMBER_WITH_POINT = numberPattern(",", "\\.");
  private static final Pattern NUMBER_WITH_COMMA = numberPattern("\\.", ",");

  /// `(2.50)` or `2.50-`. With no decimals it is as likely a footnote or the start of a range.
  private static final Pattern ACCOUNTANTS_NEGATIVE =
      Pattern.compile("^\\(([\\d.,']+[.,]\\d+)\\)$|^([\\d.,']+[.,]\\d+)-$");

  private static final Pattern ZERO_FRACTION = Pattern.compile("(?<=\\d)\\.0+$");

  private static final Pattern YEAR_FIRST =
      Pattern.compile("(?<year>\\d{4})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)");
  private static final Pattern DAY_FIRST =
      Pattern.compile("(?<day>\\d\\d?)([-/.])(?<month>\\d\\d?)\\2(?<year>\\d{4})");
  private static final Pattern MONTH_FIRST =
      Pattern.compile("(?<month>\\d\\d?)([-/.])(?<day>\\d\\d?)\\2(?<year>\\d{4})");
  private static final Pattern DAY_AND_NAME =
      Pattern.compile("(?<day>\\d\\d?)[- ](?<month>[A-Za-z]{3,9})\\.?[- ](?<year>\\d{4})");
  private static final Pattern NAME_AND_DAY =
      Pattern.compile("(?<month>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})");

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?<hour>\\d\\d?)(?<minute>:\\d\\d)(?<second>:\\d\\d(?:\\.\\d+)?)?"
              + "(?: ?(?<half>[AP])M\\b)?(?<zone>.*)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern BEFORE_CLOCK = Pattern.compile("^(?:[Tt]|,? +)");
  private static final Pattern OFFSET_WITHOUT_COLON = Pattern.compile("^ ?([+-]\\d\\d)(\\d\\d)$");
  private static final Pattern SURPLUS_ZEROS = Pattern.compile("(?<=\\.\\d{6})0+$");

  private Spellings() {}

  /// The boxed value of text, or null if it is not one of this type in this notation.
  static @Nullable Object read(ScalarType type, Notation notation, String text, ZoneId zone) {
    try {
      if (type == ScalarType.BYTES) {
        return new Bytes(Base64.getDecoder().decode(text.strip()));
      }
      String canonical = canonical(type, notation, text);
      return canonical == null ? null : ValueText.parse(type, canonical, zone);
    } catch (FreshetException | IllegalArgumentException _) {
      return null;
    }
  }

  /// Text respelled as CAST reads it, or null where it cannot be. The result may still be invalid.
  static @Nullable String canonical(ScalarType type, Notation notation, String text) {
    if (type == ScalarType.STRING || type == ScalarType.BYTES || type == ScalarType.JSON) {
      return text;
    }
    String trimmed = text.strip();
    return trimmed.length() > MAX_LENGTH
        ? null
        : switch (type) {
          case BOOL -> truth(trimmed);
          case INT64 -> wholeNumber(number(trimmed, notation), notation);
          case FLOAT64, NUMERIC, BIGNUMERIC -> number(trimmed, notation);
          case INTERVAL -> trimmed;
          case TIME -> clock(trimmed);
          default -> moment(narrow(trimmed), notation);
        };
  }

  /// Plain digits, signs and spaces for their full-width and typographic forms.
  private static String narrow(String text) {
    boolean superscripts =
        text.chars().anyMatch(c -> Character.getType(c) == Character.OTHER_NUMBER);
    return superscripts
        ? text
        : Normalizer.normalize(text, Normalizer.Form.NFKC).replace('\u2212', '-');
  }

  private static String truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "y", "yes", "1" -> "true";
      case "f", "n", "no", "0" -> "false";
      default -> text;
    };
  }

  /// Digits in threes after a first group with no leading zero, or not grouped at all.
  private static Pattern numberPattern(String group, String point) {
    return Pattern.compile(
        "(?<whole>[+-]?(?:[1-9]\\d{0,2}(?:[%s']\\d{3})+|\\d*))(?:%s(?<fraction>\\d*))?(?<power>[eE][+-]?\\d+)?"
            .formatted(group, point));
  }

  private static @Nullable String number(String text, Notation notation) {
    // Only no-break spaces group digits: ordinary ones are as likely to part a phone number.
    String grouped = narrow(text.replace('\u00A0', '\'').replace('\u202F', '\''));
    String narrowed = ACCOUNTANTS_NEGATIVE.matcher(grouped).replaceFirst("-$1$2");
    if (notation != Notation.DECIMAL_POINT && notation != Notation.DECIMAL_COMMA) {
      return narrowed;
    }
    Matcher number =
        (notation == Notation.DECIMAL_POINT ? NUMBER_WITH_POINT : NUMBER_WITH_COMMA)
            .matcher(narrowed);
    if (!number.matches()) {
      return narrowed.chars().noneMatch(Character::isDigit) ? narrowed : null;
    }
    String fraction = number.group("fraction");
    String power = number.group("power");
    return number.group("whole").replace(",", "").replace(".", "").replace("'", "")
        + (fraction == null ? "" : "." + fraction)
        + (power == null ? "" : power);
  }

  /// `12.0` is 12, but until a separator is chosen `12.000` may be twelve thousand.
  private static @Nullable String wholeNumber(@Nullable String number, Notation notation) {
    return number == null || (notation == Notation.PLAIN && number.endsWith(".000"))
        ? number
        : ZERO_FRACTION.matcher(number).replaceFirst("");
  }

  /// A date, and the time of day if there is one.
  private static @Nullable String moment(String text, Notation notation) {
    List<Pattern> forms =
        switch (notation) {
          case DAY_FIRST -> List.of(YEAR_FIRST, DAY_FIRST, DAY_AND_NAME, NAME_AND_DAY);
          case MONTH_FIRST -> List.of(YEAR_FIRST, MONTH_FIRST, DAY_AND_NAME, NAME_AND_DAY);
          default -> List.of(YEAR_FIRST, DAY_AND_NAME, NAME_AND_DAY);
        };
    for (Pattern form : forms) {
      Matcher date = form.matcher(text);
      if (date.lookingAt()) {
        String day =
            date.group("year") + "-" + month(date.group("month")) + "-" + date.group("day");
        String rest = text.substring(date.end());
        if (rest.isEmpty()) {
          return day;
        }
        Matcher gap = BEFORE_CLOCK.matcher(rest);
        String clock = gap.find() ? clock(rest.substring(gap.end())) : null;
        return clock == null ? null : day + " " + clock;
      }
    }
    return null;
  }

  /// The number of an English month's name or the start of it; other text is left as it is.
  private static String month(String text) {
    String name = text.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        return String.valueOf(month.getValue());
      }
    }
    return text;
  }

  private static @Nullable String clock(String text) {
    Matcher clock = CLOCK.matcher(text);
    if (!clock.matches()) {
      return null;
    }
    int hour = Integer.parseInt(clock.group("hour"));
    String half = clock.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
    }
    String second = clock.group("second");
    return hour
        + clock.group("minute")
        + (second == null ? ":00" : SURPLUS_ZEROS.matcher(second).replaceFirst(""))
        + OFFSET_WITHOUT_COLON.matcher(clock.group("zone")).replaceFirst("$1:$2");
  }
}
