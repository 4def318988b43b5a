package dev.freshet.storage.type;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ValueText.excerpt;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;

/// Reads the canonical forms of dates and times in one pass, for it runs on every loaded value.
///
///     date       YYYY-[M]M-[D]D
///     time       [H]H:[M]M:[S]S[.F]       up to six digits of F; second 60 is the next minute
///     datetime   date[( |T)time]
///     timestamp  datetime[[ ]zone]
///     zone       Z | [UTC](+|-)[H]H[[:][M]M] | a name in the tz database
final class TemporalParser {
  private static final int MAX_OFFSET_HOURS = 14;
  private static final Set<String> ZONE_NAMES = ZoneId.getAvailableZoneIds();

  /// Names in the tz database that Java leaves out.
  private static final Map<String, String> FIXED_ZONES =
      Map.of("EST", "-05:00", "MST", "-07:00", "HST", "-10:00");

  private final String text;
  private int at;

  private TemporalParser(String text) {
    this.text = text.trim();
  }

  static LocalDate date(String text) {
    try {
      TemporalParser parser = new TemporalParser(text);
      LocalDate date = parser.readDate();
      check(parser.atEnd() && date.getYear() >= 1 && date.getYear() <= 9999);
      return date;
    } catch (DateTimeException _) {
      throw invalidQuery("Invalid date: '" + excerpt(text) + "'");
    }
  }

  static LocalTime time(String text) {
    try {
      TemporalParser parser = new TemporalParser(text);
      LocalTime time = LocalTime.MIDNIGHT.plusNanos(parser.readNanoOfDay(false));
      check(parser.atEnd());
      return time;
    } catch (DateTimeException _) {
      throw invalidQuery("Invalid time string \"" + excerpt(text) + "\"");
    }
  }

  static LocalDateTime dateTime(String text) {
    try {
      TemporalParser parser = new TemporalParser(text);
      LocalDateTime dateTime = parser.readDateTime(false);
      check(parser.atEnd() && dateTime.getYear() >= 1 && dateTime.getYear() <= 9999);
      return dateTime;
    } catch (DateTimeException _) {
      throw invalidQuery("Invalid datetime string \"" + excerpt(text) + "\"");
    }
  }

  static Instant timestamp(String text, ZoneId defaultZone) {
    try {
      TemporalParser parser = new TemporalParser(text);
      LocalDateTime local = parser.readDateTime(true);
      Instant instant = local.atZone(parser.atEnd() ? defaultZone : parser.readZone()).toInstant();
      long micros = Longs.unbox(instant);
      check(micros >= Longs.MIN_MICROS && micros <= Longs.MAX_MICROS);
      return instant;
    } catch (DateTimeException _) {
      throw invalidQuery("Invalid timestamp: '" + excerpt(text) + "'");
    }
  }

  static ZoneId zone(String text) {
    try {
      return new TemporalParser(text).readZone();
    } catch (DateTimeException _) {
      throw invalidQuery("Invalid time zone: " + excerpt(text));
    }
  }

  private LocalDate readDate() {
    int year = readDigits(4, 5);
    check(skip('-'));
    int month = readDigits(1, 2);
    check(skip('-'));
    return LocalDate.of(year, month, readDigits(1, 2));
  }

  private LocalDateTime readDateTime(boolean isTimestamp) {
    LocalDateTime midnight = readDate().atStartOfDay();
    boolean hasTime = isDigit(at + 1) && (skip(' ') || skip('T') || skip('t'));
    return hasTime ? midnight.plusNanos(readNanoOfDay(isTimestamp)) : midnight;
  }

  /// Only a TIMESTAMP keeps the fraction of a leap second.
  private long readNanoOfDay(boolean isTimestamp) {
    int hour = readDigits(1, 2);
    check(skip(':'));
    int minute = readDigits(1, 2);
    check(skip(':'));
    int second = readDigits(1, 2);
    check(hour < 24 && minute < 60 && second <= 60);
    long nanos = 0;
    if (skip('.')) {
      int start = at;
      nanos = readDigits(1, 6) * Decimals.powerOfTen(9 - (at - start));
    }
    long seconds = hour * 3600L + minute * 60L + second;
    return seconds * 1_000_000_000 + (second < 60 || isTimestamp ? nanos : 0);
  }

  /// Reads the rest of the text.
  private ZoneId readZone() {
    String name = text.substring(at).trim();
    if (name.equalsIgnoreCase("Z") || name.equalsIgnoreCase("UTC")) {
      return ZoneOffset.UTC;
    }
    if (ZONE_NAMES.contains(name) || FIXED_ZONES.containsKey(name)) {
      return ZoneId.of(name, FIXED_ZONES);
    }
    at = text.length() - name.length() + (name.startsWith("UTC") ? 3 : 0);
    int sign = skip('-') ? -1 : 1;
    check(sign < 0 || skip('+'));
    int hours = readDigits(1, 2);
    int minutes = skip(':') || !atEnd() ? readDigits(1, 2) : 0;
    check(atEnd() && hours <= MAX_OFFSET_HOURS);
    return ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
  }

  private int readDigits(int least, int most) {
    int start = at;
    int value = 0;
    while (at - start < most && isDigit(at)) {
      value = value * 10 + (text.charAt(at++) - '0');
    }
    check(at - start >= least);
    return value;
  }

  private boolean isDigit(int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }

  private boolean skip(char expected) {
    boolean found = !atEnd() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean atEnd() {
    return at == text.length();
  }

  private static void check(boolean wellFormed) {
    if (!wellFormed) {
      throw new DateTimeException("not canonical");
    }
  }
}
