package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.FlatVector;
import java.time.ZoneOffset;

/// Takes dates and times apart, rounds them, moves them and measures between them.
final class CalendarKernels {
  /// A result that no type's range holds.
  private static final long OUT_OF_RANGE = Long.MIN_VALUE / 2;

  private static final long MAX_MONTHS = 12 * 10_000;

  private CalendarKernels() {}

  static Kernel extract(CallSite site) {
    Type type = site.argumentTypes().get(1);
    DatePart.Unit last = type == TIME ? DatePart.Unit.HOUR : DatePart.Unit.DAYOFYEAR;
    DatePart part = DatePart.of(site, 0, "EXTRACT from " + type, DatePart.finest(type), last);
    TimeZones zones = new TimeZones(site, 2);
    return call -> {
      int size = call.size();
      long[] values = type == DATE ? call.longs(1) : TemporalCasts.local(call, 1, zones);
      long[] out = Results.newLongs(call);
      for (int row = 0; row < size; row++) {
        out[row] =
            type == DATE ? part.extractFromDay((int) values[row]) : part.extract(values[row]);
      }
      return Results.of(call, INT64, out);
    };
  }

  static Kernel truncate(CallSite site, String name) {
    ScalarType type = (ScalarType) site.resultType();
    DatePart.Unit last = type == TIME ? DatePart.Unit.HOUR : DatePart.Unit.ISOYEAR;
    DatePart part = DatePart.of(site, 1, name, DatePart.finest(type), last);
    TimeZones zones = new TimeZones(site, 2);
    return call -> {
      int size = call.size();
      long[] values = call.longs(0);
      long[] local = TemporalCasts.local(call, 0, zones);
      long[] out = Results.newLongs(call);
      for (int row = 0; row < size; row++) {
        out[row] = part.truncate(local[row]);
      }
      if (!part.isOfClock()) {
        return TemporalCasts.fromLocal(call, out, type, zones);
      }
      // Keeping the offset tells apart the two hours that share a name when clocks go back.
      for (int row = 0; row < size; row++) {
        out[row] += values[row] - local[row];
      }
      return TemporalCasts.inRange(call, type, out);
    };
  }

  static Kernel lastDay(CallSite site) {
    DatePart part =
        site.argumentTypes().size() == 1
            ? new DatePart(DatePart.Unit.MONTH, 0)
            : DatePart.of(site, 1, "LAST_DAY", DatePart.Unit.WEEK, DatePart.Unit.ISOYEAR);
    return call -> {
      long[] values = TemporalCasts.micros(call, 0);
      long[] out = Results.newLongs(call);
      for (int row = 0; row < call.size(); row++) {
        out[row] = part.lastDay(Civil.dayOf(values[row]));
      }
      return TemporalCasts.inRange(call, DATE, out);
    };
  }

  /// Counts the boundaries between two values or, between TIMESTAMPs, the whole units.
  static Kernel difference(CallSite site, String name) {
    Type type = site.argumentTypes().getFirst();
    DatePart part =
        DatePart.of(site, 2, name, DatePart.finest(type), coarsest(type, DatePart.Unit.ISOYEAR));
    long unit = part.micros();
    return call -> {
      int size = call.size();
      long[] later = TemporalCasts.micros(call, 0);
      long[] earlier = TemporalCasts.micros(call, 1);
      long[] out = Results.newLongs(call);
      for (int row = 0; row < size; row++) {
        out[row] =
            type == TIMESTAMP
                ? (later[row] - earlier[row]) / unit
                : part.period(later[row]) - part.period(earlier[row]);
      }
      return Results.of(call, INT64, out);
    };
  }

  /// The date part of an `INTERVAL` that moves values of this type.
  static DatePart step(CallSite site, int argument, String name, Type type) {
    DatePart part =
        DatePart.of(
            site, argument, name, DatePart.finest(type), coarsest(type, DatePart.Unit.YEAR));
    if (part.weekStart() != 0) {
      throw invalidQuery(name + " does not support a WEEK date part with a weekday");
    }
    return part;
  }

  static Kernel add(CallSite site, String name, int sign) {
    ScalarType type = (ScalarType) site.resultType();
    DatePart part = step(site, 2, name, type);
    return call -> {
      long[] values = type == DATE ? call.longs(0) : TemporalCasts.micros(call, 0);
      return move(call, type, values, call.longs(1), part, sign);
    };
  }

  /// The operators `+` and `-` on a DATE and an INT64, in either order.
  static FlatVector addDays(Invocation call, int sign) {
    int date = call.argument(0).type() == DATE ? 0 : 1;
    DatePart day = new DatePart(DatePart.Unit.DAY, 0);
    return move(call, DATE, call.longs(date), call.longs(1 - date), day, sign);
  }

  private static FlatVector move(
      Invocation call, ScalarType type, long[] values, long[] counts, DatePart part, int sign) {
    int size = call.size();
    long[] out = Results.newLongs(call);
    long unit = type == DATE ? part.micros() / MICROS_PER_DAY : part.micros();
    if (type == TIME) {
      for (int row = 0; row < size; row++) {
        long distance = counts[row] % (MICROS_PER_DAY / unit) * unit;
        out[row] = Math.floorMod(values[row] + sign * distance, MICROS_PER_DAY);
      }
    } else if (part.months() == 0) {
      long most = (Longs.MAX_MICROS - Longs.MIN_MICROS) / part.micros() + 1;
      for (int row = 0; row < size; row++) {
        out[row] = values[row] + Math.clamp(counts[row], -most, most) * unit * sign;
      }
    } else {
      for (int row = 0; row < size; row++) {
        long months = Math.clamp(counts[row], -MAX_MONTHS, MAX_MONTHS) * part.months() * sign;
        out[row] = addMonths(values[row], months, type == DATE);
      }
    }
    return TemporalCasts.inRange(
        call,
        type,
        out,
        row ->
            "%s %s %s %s %s %s causes overflow"
                .formatted(
                    sign > 0 ? "Adding" : "Subtracting",
                    counts[row.index()],
                    part.unit(),
                    sign > 0 ? "to" : "from",
                    type,
                    ValueText.format(type, Longs.box(type, values[row.index()]), ZoneOffset.UTC)));
  }

  static long addMonths(long value, long months, boolean isDate) {
    int day = isDate ? (int) value : Civil.dayOf(value);
    long target = Civil.month(day) + months;
    if (target < 0 || target > MAX_MONTHS) {
      return OUT_OF_RANGE;
    }
    long days = Civil.addMonths(day, (int) months) - (long) day;
    return value + (isDate ? days : days * MICROS_PER_DAY);
  }

  private static DatePart.Unit coarsest(Type type, DatePart.Unit ofCalendar) {
    if (type == TIME) {
      return DatePart.Unit.HOUR;
    }
    return type == TIMESTAMP ? DatePart.Unit.DAY : ofCalendar;
  }
}
