package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.Interval.DAYS_PER_MONTH;
import static dev.freshet.storage.type.Interval.MICROS_PER_HOUR;
import static dev.freshet.storage.type.Interval.MICROS_PER_MINUTE;
import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;
import static dev.freshet.storage.type.Longs.MICROS_PER_SECOND;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.INTERVAL;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.ToLongFunction;

/// Makes intervals, takes them apart, scales them, and moves dates and times by them.
final class IntervalKernels {
  private static final List<DatePart.Unit> MAKE_INTERVAL_UNITS =
      List.of(
          DatePart.Unit.YEAR,
          DatePart.Unit.MONTH,
          DatePart.Unit.DAY,
          DatePart.Unit.HOUR,
          DatePart.Unit.MINUTE,
          DatePart.Unit.SECOND);

  private IntervalKernels() {}

  /// `INTERVAL n part`.
  static RowFunction ofPart(CallSite site) {
    DatePart part = CalendarKernels.step(site, 1, "INTERVAL", DATETIME);
    return row -> times(unit(part), row.integer(0));
  }

  /// Only the sums need be in range: a year may take back some months.
  static Interval make(Row row) {
    long months = 0;
    long days = 0;
    long micros = 0;
    try {
      for (int i = 0; i < MAKE_INTERVAL_UNITS.size(); i++) {
        Interval unit = unit(new DatePart(MAKE_INTERVAL_UNITS.get(i), 0));
        months = Math.addExact(months, Math.multiplyExact(unit.months(), row.integer(i)));
        days += unit.days() * row.integer(i);
        micros = Math.addExact(micros, Math.multiplyExact(unit.micros(), row.integer(i)));
      }
    } catch (ArithmeticException _) {
      throw overflow();
    }
    return new Interval(months, days, micros);
  }

  static RowFunction extract(CallSite site) {
    DatePart.Unit unit =
        DatePart.of(site, 0, "EXTRACT from INTERVAL", DatePart.Unit.MICROSECOND, DatePart.Unit.YEAR)
            .unit();
    ToLongFunction<Interval> field =
        switch (unit) {
          case YEAR -> value -> value.months() / 12;
          case MONTH -> value -> value.months() % 12;
          case DAY -> Interval::days;
          case HOUR -> value -> value.micros() / MICROS_PER_HOUR;
          case MINUTE -> value -> value.micros() / MICROS_PER_MINUTE % 60;
          case SECOND -> value -> value.micros() / MICROS_PER_SECOND % 60;
          case MILLISECOND -> value -> value.micros() % MICROS_PER_SECOND / 1000;
          case MICROSECOND -> value -> value.micros() % MICROS_PER_SECOND;
          default ->
              throw invalidQuery(
                  "EXTRACT from INTERVAL does not support the " + unit + " date part");
        };
    return row -> field.applyAsLong(row.interval(1));
  }

  /// An INTERVAL and a number, in either order.
  static Interval multiply(Row row) {
    int at = row.type(0) == INTERVAL ? 0 : 1;
    return row.value(1 - at) instanceof Double factor
        ? times(row.interval(at), factor)
        : times(row.interval(at), row.integer(1 - at));
  }

  static Interval divide(Row row) {
    Interval value = row.interval(0);
    if (row.integer(1) == 0) {
      throw invalidQuery("division by zero: " + value + " / 0");
    }
    return Interval.quotient(
        BigInteger.valueOf(value.months()),
        BigInteger.valueOf(value.days()),
        BigInteger.valueOf(value.micros()),
        BigInteger.valueOf(row.integer(1)));
  }

  /// Between TIMESTAMPs and between TIMEs there are hours, and no days.
  static Interval difference(Row row) {
    long distance = row.integer(0) - row.integer(1);
    return switch ((ScalarType) row.type(0)) {
      case DATE -> new Interval(0, distance, 0);
      case DATETIME -> new Interval(0, distance / MICROS_PER_DAY, distance % MICROS_PER_DAY);
      default -> new Interval(0, 0, distance);
    };
  }

  static Interval justifyDays(Interval value) {
    long days = value.months() * DAYS_PER_MONTH + value.days();
    return new Interval(days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, value.micros());
  }

  static Interval justifyHours(Interval value) {
    long micros = value.days() * MICROS_PER_DAY + value.micros();
    return new Interval(value.months(), micros / MICROS_PER_DAY, micros % MICROS_PER_DAY);
  }

  static Interval justify(Interval value) {
    long days = value.totalMicros() / MICROS_PER_DAY;
    return new Interval(
        days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, value.totalMicros() % MICROS_PER_DAY);
  }

  /// A date or time and an INTERVAL, in either order. Months are added first.
  static FlatVector move(Invocation call, int sign) {
    int at = call.argument(0).type() == INTERVAL ? 0 : 1;
    BytesVector intervals = call.bytes(at);
    ScalarType type = call.argument(1 - at).type() == TIMESTAMP ? TIMESTAMP : DATETIME;
    long[] values = TemporalCasts.micros(call, 1 - at);
    long[] out = Results.newLongs(call);
    int start = -1;
    long months = 0;
    long micros = 0;
    for (int row = 0; row < call.size(); row++) {
      // The rows of a constant share their bytes, which are then read once.
      if (intervals.starts()[row] != start && !call.isNull(row)) {
        start = intervals.starts()[row];
        Interval interval = (Interval) intervals.value(row);
        months = sign * interval.months();
        micros = sign * (interval.days() * MICROS_PER_DAY + interval.micros());
      }
      if (months != 0 && type == TIMESTAMP) {
        call.fail(
            row,
            "TIMESTAMP +/- INTERVAL is not supported for intervals with non-zero MONTH or YEAR"
                + " part");
      }
      out[row] =
          (months == 0 ? values[row] : CalendarKernels.addMonths(values[row], months, false))
              + micros;
    }
    return TemporalCasts.inRange(
        call,
        type,
        out,
        row ->
            "%s %s INTERVAL '%s' causes overflow"
                .formatted(row.shown(1 - at), sign > 0 ? "+" : "-", row.shown(at)));
  }

  private static Interval unit(DatePart part) {
    return part.isOfClock()
        ? new Interval(0, 0, part.micros())
        : new Interval(part.months(), part.months() == 0 ? part.micros() / MICROS_PER_DAY : 0, 0);
  }

  private static Interval times(Interval value, long factor) {
    try {
      return new Interval(
          Math.multiplyExact(value.months(), factor),
          Math.multiplyExact(value.days(), factor),
          Math.multiplyExact(value.micros(), factor));
    } catch (ArithmeticException _) {
      throw overflow();
    }
  }

  private static Interval times(Interval value, double factor) {
    if (!Double.isFinite(factor)) {
      throw overflow();
    }
    BigDecimal digits = BigDecimal.valueOf(factor);
    BigDecimal fraction = digits.setScale(Math.max(0, digits.scale()));
    BigInteger numerator = fraction.unscaledValue();
    return Interval.quotient(
        numerator.multiply(BigInteger.valueOf(value.months())),
        numerator.multiply(BigInteger.valueOf(value.days())),
        numerator.multiply(BigInteger.valueOf(value.micros())),
        BigInteger.TEN.pow(fraction.scale()));
  }

  private static FreshetException overflow() {
    return invalidQuery("Interval overflow");
  }
}
