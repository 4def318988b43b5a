package dev.freshet.storage.type;

import static dev.freshet.storage.type.Interval.MICROS_PER_HOUR;
import static dev.freshet.storage.type.Interval.MICROS_PER_MINUTE;
import static dev.freshet.storage.type.Longs.MICROS_PER_SECOND;

import dev.freshet.storage.error.FreshetException;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Intervals as text: `Y-M D H:M:S.F`, any run of those fields, and ISO 8601 durations.
public final class IntervalText {
  /// The fields of the canonical form, in order.
  public enum Part {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND
  }

  private record Range(Part from, Part to) {}

  /// What comes before each part, unless it is the first.
  private static final String SEPARATORS = "^-  ::";

  /// The ranges that their separators alone tell apart: `1:2` might be hours or minutes.
  private static final Map<String, Range> BY_SEPARATORS =
      Map.ofEntries(
          Map.entry("-", new Range(Part.YEAR, Part.MONTH)),
          Map.entry("- ", new Range(Part.YEAR, Part.DAY)),
          Map.entry("-  ", new Range(Part.YEAR, Part.HOUR)),
          Map.entry("-  :", new Range(Part.YEAR, Part.MINUTE)),
          Map.entry("-  ::", new Range(Part.YEAR, Part.SECOND)),
          Map.entry("  ", new Range(Part.MONTH, Part.HOUR)),
          Map.entry("  :", new Range(Part.MONTH, Part.MINUTE)),
          Map.entry("  ::", new Range(Part.MONTH, Part.SECOND)),
          Map.entry(" :", new Range(Part.DAY, Part.MINUTE)),
          Map.entry(" ::", new Range(Part.DAY, Part.SECOND)),
          Map.entry("::", new Range(Part.HOUR, Part.SECOND)));

  private static final Pattern NUMBER = Pattern.compile("(?:(?<!\\d)[+-])?[\\d.]+");
  private static final Pattern FIELD = Pattern.compile("([+-]?)(\\d+|(?=\\.))(?:\\.(\\d{1,6}))?");
  private static final Pattern ISO_FIELD =
      Pattern.compile("(-?)(\\d+)(?:[.,](\\d{1,6}))?([YMWDHS])");

  private long months;
  private long days;
  private long micros;

  private IntervalText() {}

  /// Reads text as CAST does.
  static Interval parse(String text) {
    if (text.startsWith("P")) {
      return read(text, reader -> reader.readIso(text));
    }
    Range range = BY_SEPARATORS.get(NUMBER.matcher(text).replaceAll(""));
    if (range == null) {
      throw invalid(text);
    }
    return parse(text, range.from(), range.to());
  }

  /// Reads the fields of `INTERVAL 'text' from TO to`.
  public static Interval parse(String text, Part from, Part to) {
    return read(text, reader -> reader.readFields(text, from, to));
  }

  static String format(Interval value) {
    long allMonths = Math.abs(value.months());
    long time = Math.abs(value.micros());
    long fraction = time % MICROS_PER_SECOND;
    String digits = Long.toString(MICROS_PER_SECOND + fraction);
    return "%s%s-%s %s %s%s:%s:%s%s"
        .formatted(
            value.months() < 0 ? "-" : "",
            allMonths / 12,
            allMonths % 12,
            value.days(),
            value.micros() < 0 ? "-" : "",
            time / MICROS_PER_HOUR,
            time / MICROS_PER_MINUTE % 60,
            time / MICROS_PER_SECOND % 60,
            fraction == 0 ? "" : "." + digits.substring(1, fraction % 1000 == 0 ? 4 : 7));
  }

  /// The ISO 8601 duration, with a sign on each field that is negative.
  public static String iso(Interval value) {
    long time = value.micros();
    BigDecimal seconds = BigDecimal.valueOf(time % MICROS_PER_MINUTE, 6).stripTrailingZeros();
    String date =
        field(value.months() / 12, "Y")
            + field(value.months() % 12, "M")
            + field(value.days(), "D");
    String clock =
        field(time / MICROS_PER_HOUR, "H")
            + field(time / MICROS_PER_MINUTE % 60, "M")
            + (seconds.signum() == 0 ? "" : seconds.toPlainString() + "S");
    return "P" + (time != 0 ? date + "T" + clock : date.isEmpty() ? "0Y" : date);
  }

  private static String field(long count, String unit) {
    return count == 0 ? "" : count + unit;
  }

  private static Interval read(String text, Predicate<IntervalText> reading) {
    IntervalText reader = new IntervalText();
    try {
      if (reading.test(reader)) {
        return new Interval(reader.months, reader.days, reader.micros);
      }
    } catch (ArithmeticException | NumberFormatException _) {
      throw FreshetException.invalidQuery(
          "Interval value '" + ValueText.excerpt(text) + "' is out of range");
    }
    throw invalid(text);
  }

  /// A sign holds until the next space: `-1:30` is minus ninety minutes.
  private boolean readFields(String text, Part from, Part to) {
    Matcher field = FIELD.matcher(text);
    int at = 0;
    boolean negative = false;
    for (Part part : EnumSet.range(from, to)) {
      char separator = SEPARATORS.charAt(part.ordinal());
      if (part != from && (at == text.length() || text.charAt(at++) != separator)) {
        return false;
      }
      boolean leads = part == from || separator == ' ';
      if (!field.region(at, text.length()).lookingAt()
          || (field.group(2).isEmpty() && field.group(3) == null)
          || (!leads && !field.group(1).isEmpty())
          || (part != Part.SECOND && field.group(3) != null)) {
        return false;
      }
      negative = leads ? field.group(1).equals("-") : negative;
      add(part, negative, field, 1);
      at = field.end();
    }
    return at == text.length();
  }

  private boolean readIso(String text) {
    Matcher field = ISO_FIELD.matcher(text);
    boolean inTime = false;
    for (int at = 1; at < text.length(); ) {
      if (!inTime && text.charAt(at) == 'T') {
        inTime = true;
        at++;
        continue;
      }
      if (!field.region(at, text.length()).lookingAt()) {
        return false;
      }
      String unit = field.group(4);
      int index = (inTime ? "HMS" : "YMDW").indexOf(unit);
      if (index < 0 || (field.group(3) != null && !unit.equals("S"))) {
        return false;
      }
      Part part = Part.values()[inTime ? Part.HOUR.ordinal() + index : Math.min(index, 2)];
      add(part, !field.group(1).isEmpty(), field, unit.equals("W") ? 7 : 1);
      at = field.end();
    }
    return text.length() > 1;
  }

  /// The second and third groups of `field` are its whole number and its fraction.
  private void add(Part part, boolean negative, Matcher field, long factor) {
    long sign = negative ? -1 : 1;
    long count = Math.multiplyExact(Long.parseLong("0" + field.group(2)), sign * factor);
    switch (part) {
      case YEAR -> months = plus(months, count, 12);
      case MONTH -> months = plus(months, count, 1);
      case DAY -> days = plus(days, count, 1);
      case HOUR -> micros = plus(micros, count, MICROS_PER_HOUR);
      case MINUTE -> micros = plus(micros, count, MICROS_PER_MINUTE);
      case SECOND -> micros = plus(micros, count, MICROS_PER_SECOND);
    }
    String fraction = field.group(3);
    if (fraction != null) {
      long unit = Decimals.powerOfTen(6 - fraction.length());
      micros = plus(micros, sign * Long.parseLong(fraction), unit);
    }
  }

  private static long plus(long total, long count, long unit) {
    return Math.addExact(total, Math.multiplyExact(count, unit));
  }

  private static FreshetException invalid(String text) {
    return FreshetException.invalidQuery(
        "Invalid INTERVAL value '" + ValueText.excerpt(text) + "'");
  }
}
