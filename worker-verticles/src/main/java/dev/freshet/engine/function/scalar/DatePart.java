package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;
import static dev.freshet.storage.type.Longs.MICROS_PER_SECOND;
import static dev.freshet.storage.type.ScalarType.DATE;

import dev.freshet.engine.function.CallSite;
import dev.freshet.storage.type.Type;
import java.time.DayOfWeek;
import java.util.EnumSet;

/// A unit of the clock or the calendar, as in `HOUR` or `WEEK(MONDAY)`.
///
/// Methods that take a `day` serve the calendar's units; those that take `micros` serve all.
///
/// @param weekStart for weeks, the day that begins one, where Sunday is 0
record DatePart(Unit unit, int weekStart) {
  /// The clock's units, then the calendar's.
  enum Unit {
    MICROSECOND,
    MILLISECOND,
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    YEAR,
    ISOWEEK,
    ISOYEAR,
    DAYOFWEEK,
    DAYOFYEAR
  }

  private static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  private static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

  /// Reads a call's date part, which must lie from `first` to `last`.
  static DatePart of(CallSite site, int argument, String function, Unit first, Unit last) {
    String text = (String) site.constants().get(argument).orElseThrow().value(0);
    for (Unit unit : EnumSet.range(first, last)) {
      if (unit.name().equals(text)) {
        return new DatePart(unit, unit == Unit.ISOWEEK ? 1 : 0);
      }
      for (DayOfWeek day : DayOfWeek.values()) {
        if (unit == Unit.WEEK && text.equals("WEEK(" + day + ")")) {
          return new DatePart(unit, day.getValue() % 7);
        }
      }
    }
    throw invalidQuery(function + " does not support the " + text + " date part");
  }

  /// The finest unit that a type has.
  static Unit finest(Type type) {
    return type == DATE ? Unit.DAY : Unit.MICROSECOND;
  }

  boolean isOfClock() {
    return unit.compareTo(Unit.DAY) < 0;
  }

  /// The length of a unit up to WEEK.
  long micros() {
    return switch (unit) {
      case MICROSECOND -> 1;
      case MILLISECOND -> 1000;
      case SECOND -> MICROS_PER_SECOND;
      case MINUTE -> MICROS_PER_MINUTE;
      case HOUR -> MICROS_PER_HOUR;
      case WEEK -> 7 * MICROS_PER_DAY;
      default -> MICROS_PER_DAY;
    };
  }

  /// The length in months, or 0 for a unit whose length is fixed.
  int months() {
    return switch (unit) {
      case MONTH -> 1;
      case QUARTER -> 3;
      case YEAR -> 12;
      default -> 0;
    };
  }

  long extract(long micros) {
    return switch (unit) {
      case MICROSECOND -> Math.floorMod(micros, MICROS_PER_SECOND);
      case MILLISECOND -> Math.floorMod(micros, MICROS_PER_SECOND) / 1000;
      case SECOND -> Math.floorMod(micros, MICROS_PER_MINUTE) / MICROS_PER_SECOND;
      case MINUTE -> Math.floorMod(micros, MICROS_PER_HOUR) / MICROS_PER_MINUTE;
      case HOUR -> Math.floorMod(micros, MICROS_PER_DAY) / MICROS_PER_HOUR;
      default -> extractFromDay(Civil.dayOf(micros));
    };
  }

  int extractFromDay(int day) {
    return switch (unit) {
      case DAYOFWEEK -> day - Civil.startOfWeek(day, 0) + 1;
      case DAYOFYEAR -> day - Civil.firstDayOfYear(Civil.year(day)) + 1;
      case WEEK -> (firstDay(day) - Civil.firstDayOfYear(Civil.year(day)) + 7) / 7;
      case ISOWEEK -> (day - Civil.firstDayOfIsoYear(Civil.isoYear(day))) / 7 + 1;
      case MONTH -> Civil.month(day) % 12 + 1;
      case QUARTER -> Civil.month(day) % 12 / 3 + 1;
      case YEAR -> Civil.year(day);
      case ISOYEAR -> Civil.isoYear(day);
      default -> day - Civil.firstDayOfMonth(Civil.month(day)) + 1;
    };
  }

  /// Numbers the periods of this unit in order, so that a difference counts boundaries.
  long period(long micros) {
    // Each divisor is a constant, which compiles to a multiplication.
    return switch (unit) {
      case MICROSECOND -> micros;
      case MILLISECOND -> Math.floorDiv(micros, 1000L);
      case SECOND -> Math.floorDiv(micros, MICROS_PER_SECOND);
      case MINUTE -> Math.floorDiv(micros, MICROS_PER_MINUTE);
      case HOUR -> Math.floorDiv(micros, MICROS_PER_HOUR);
      default -> periodOfDay(Civil.dayOf(micros));
    };
  }

  int periodOfDay(int day) {
    return switch (unit) {
      case WEEK, ISOWEEK -> Math.floorDiv(firstDay(day), 7);
      case MONTH -> Civil.month(day);
      case QUARTER -> Civil.month(day) / 3;
      case YEAR -> Civil.year(day);
      case ISOYEAR -> Civil.isoYear(day);
      default -> day;
    };
  }

  long truncate(long micros) {
    return isOfClock() ? period(micros) * micros() : firstDay(Civil.dayOf(micros)) * MICROS_PER_DAY;
  }

  int firstDay(int day) {
    return switch (unit) {
      case WEEK, ISOWEEK -> Civil.startOfWeek(day, weekStart);
      case MONTH, QUARTER, YEAR -> Civil.firstDayOfMonth(periodOfDay(day) * months());
      case ISOYEAR -> Civil.firstDayOfIsoYear(Civil.isoYear(day));
      default -> day;
    };
  }

  int lastDay(int day) {
    return switch (unit) {
      case WEEK, ISOWEEK -> firstDay(day) + 6;
      case MONTH, QUARTER, YEAR -> Civil.firstDayOfMonth((periodOfDay(day) + 1) * months()) - 1;
      case ISOYEAR -> Civil.firstDayOfIsoYear(Civil.isoYear(day) + 1) - 1;
      default -> day;
    };
  }
}
