package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;

/// The Gregorian calendar in integer arithmetic. Days count from 1970-01-01, and months from the
/// January of year 0. Nothing here throws, whatever a NULL's slot holds.
final class Civil {
  private static final int DAYS_PER_400_YEARS = 146_097;

  /// Counting from 1 March of the year -400 keeps numbers positive and puts leap days last.
  private static final int DAYS_BEFORE_EPOCH = 719_468 + DAYS_PER_400_YEARS;

  private static final int MONTHS_BEFORE_YEAR_ZERO = 400 * 12 - 2;

  private Civil() {}

  /// The month that holds a day.
  static int month(int day) {
    int quarterDays = 4 * (day + DAYS_BEFORE_EPOCH) + 3;
    int century = quarterDays / DAYS_PER_400_YEARS;
    int quarterDaysInCentury = (quarterDays % DAYS_PER_400_YEARS) | 3;
    int year = 100 * century + quarterDaysInCentury / 1461;
    int daysSinceMarch = quarterDaysInCentury % 1461 / 4;
    return 12 * year + (5 * daysSinceMarch + 2) / 153 - MONTHS_BEFORE_YEAR_ZERO;
  }

  static int firstDayOfMonth(int month) {
    int shifted = month + MONTHS_BEFORE_YEAR_ZERO;
    int year = shifted / 12;
    int leapDays = year / 4 - year / 100 + year / 400;
    return 365 * year + leapDays + (153 * (shifted % 12) + 2) / 5 - DAYS_BEFORE_EPOCH;
  }

  static int year(int day) {
    return month(day) / 12;
  }

  static int firstDayOfYear(int year) {
    return firstDayOfMonth(12 * year);
  }

  /// The last day up to `day` that is this weekday, where Sunday is 0.
  static int startOfWeek(int day, int weekday) {
    return day - Math.floorMod(day + 4 - weekday, 7);
  }

  /// A week belongs to the ISO year of its Thursday.
  static int isoYear(int day) {
    return year(startOfWeek(day, 1) + 3);
  }

  static int firstDayOfIsoYear(int isoYear) {
    return startOfWeek(firstDayOfYear(isoYear) + 3, 1);
  }

  /// The same day of another month, or that month's last day if it is too short.
  static int addMonths(int day, int months) {
    int month = month(day);
    int sameDay = firstDayOfMonth(month + months) + (day - firstDayOfMonth(month));
    return Math.min(sameDay, firstDayOfMonth(month + months + 1) - 1);
  }

  static int dayOf(long micros) {
    return (int) Math.floorDiv(micros, MICROS_PER_DAY);
  }
}
