package dev.freshet.storage.format;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Longs;
import java.time.LocalDate;
import java.util.stream.IntStream;

/// Reads, with no `String` made, the few forms that nearly all values in big files have. It
/// declines any other text with [#NONE], and [Spellings] then decides.
final class CommonForms {
  static final long NONE = Long.MIN_VALUE;

  /// A double holds every decimal with digits below this, and dividing them rounds only once.
  static final long EXACT_IN_DOUBLE = Decimals.powerOfTen(15);

  private static final int MAX_NUMBER_LENGTH = 18;
  private static final int DATE_LENGTH = "2026-01-31".length();
  private static final int SECONDS_LENGTH = "2026-01-31 12:00:00".length();

  /// The calendar repeats after this many years.
  private static final int CYCLE_YEARS = 400;

  private static final int CYCLE_DAYS = 146_097;

  /// The days since 1970 of each month's first, from the year 0 through one cycle.
  private static final long[] MONTH_STARTS =
      IntStream.rangeClosed(0, CYCLE_YEARS * 12)
          .mapToLong(month -> LocalDate.of(month / 12, month % 12 + 1, 1).toEpochDay())
          .toArray();

  private int scale;

  /// The digits of `-12.50` or `7`, as one integer. [#scale] then says how many are decimals.
  long decimal(char[] text, int from, int to) {
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    if (first == to || to - first > MAX_NUMBER_LENGTH) {
      return NONE;
    }
    long digits = 0;
    int point = -1;
    for (int i = first; i < to; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (text[i] == '.' && point < 0 && i > first && i < to - 1) {
        point = i;
      } else {
        return NONE;
      }
    }
    scale = point < 0 ? 0 : to - point - 1;
    boolean zeroPadded = text[first] == '0' && (point < 0 ? to : point) > first + 1;
    return zeroPadded ? NONE : negative ? -digits : digits;
  }

  int scale() {
    return scale;
  }

  /// The days since 1970 of `2026-01-31`.
  static long date(char[] text, int from, int to) {
    if (to - from != DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
      return NONE;
    }
    int century = twoDigits(text, from, 99);
    int ofCentury = twoDigits(text, from + 2, 99);
    int month = twoDigits(text, from + 5, 12);
    int day = twoDigits(text, from + 8, 31);
    int year = century * 100 + ofCentury;
    if ((century | ofCentury) < 0 || year < 1 || month < 1 || day < 1) {
      return NONE;
    }
    int monthOfCycle = year % CYCLE_YEARS * 12 + month - 1;
    long days = MONTH_STARTS[monthOfCycle] + day - 1;
    long cycles = year / CYCLE_YEARS;
    return days < MONTH_STARTS[monthOfCycle + 1] ? days + cycles * CYCLE_DAYS : NONE;
  }

  /// The microseconds since 1970 of `2026-01-31 12:00:00.25`, with a `T` or with no fraction too.
  static long dateTime(char[] text, int from, int to) {
    int fractionDigits = to - from - SECONDS_LENGTH - 1;
    if (fractionDigits < -1
        || fractionDigits == 0
        || fractionDigits > 6
        || (text[from + DATE_LENGTH] != ' ' && text[from + DATE_LENGTH] != 'T')
        || text[from + 13] != ':'
        || text[from + 16] != ':'
        || (fractionDigits > 0 && text[from + SECONDS_LENGTH] != '.')) {
      return NONE;
    }
    long day = date(text, from, from + DATE_LENGTH);
    int hour = twoDigits(text, from + 11, 23);
    int minute = twoDigits(text, from + 14, 59);
    int second = twoDigits(text, from + 17, 59);
    int fraction = number(text, from + SECONDS_LENGTH + 1, fractionDigits);
    if (day == NONE || (hour | minute | second | fraction) < 0) {
      return NONE;
    }
    return day * Longs.MICROS_PER_DAY
        + ((hour * 60L + minute) * 60 + second) * Longs.MICROS_PER_SECOND
        + fraction * Decimals.powerOfTen(6 - fractionDigits);
  }

  /// The same for an instant: it ends in `Z`, or in nothing where that means UTC.
  static long timestamp(char[] text, int from, int to, boolean utcByDefault) {
    if (to > from && text[to - 1] == 'Z') {
      return dateTime(text, from, to - 1);
    }
    return utcByDefault ? dateTime(text, from, to) : NONE;
  }

  /// The value of two digits, or -1 if they are not digits or exceed `max`.
  private static int twoDigits(char[] text, int from, int max) {
    int tens = text[from] - '0';
    int ones = text[from + 1] - '0';
    int value = tens * 10 + ones;
    return (tens | ones | (9 - ones) | (max - value)) < 0 ? -1 : value;
  }

  /// The value of some digits, or -1 if they are not digits.
  private static int number(char[] text, int from, int length) {
    int value = 0;
    for (int i = from; i < from + length; i++) {
      if (text[i] < '0' || text[i] > '9') {
        return -1;
      }
      value = value * 10 + text[i] - '0';
    }
    return value;
  }
}
