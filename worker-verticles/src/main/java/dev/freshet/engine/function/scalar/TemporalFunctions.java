package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.Longs.MICROS_PER_SECOND;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.LongVector;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/// Makes dates and times: from the clock, from their parts, from each other and from numbers.
final class TemporalFunctions {
  static final List<Declaration> ALL =
      List.of(
          function("CURRENT_TIMESTAMP()", "When the statement started.")
              .example("CURRENT_TIMESTAMP() = CURRENT_TIMESTAMP()", "TRUE")
              .prepared(
                  "-> TIMESTAMP",
                  site ->
                      call -> Results.repeated(call, TIMESTAMP, site.environment().startMicros()),
                  INFALLIBLE),
          current(DATE),
          current(DATETIME),
          current(TIME),
          function("DATE(year, month, day) or DATE(x[, zone])", "A DATE from its parts or a value.")
              .example("DATE(TIMESTAMP '2024-01-01 02:00:00', '-08')", "DATE '2023-12-31'")
              .rows("INT64, INT64, INT64 -> DATE", TemporalFunctions::date)
              .prepared("DATE|DATETIME -> DATE", TemporalFunctions::convert, INFALLIBLE)
              .prepared("TIMESTAMP, STRING? -> DATE", TemporalFunctions::convert)
              .prepared("STRING -> DATE", TemporalFunctions::dateOfText),
          function(
                  "TIME(hour, minute, second) or TIME(x[, zone])",
                  "A TIME from its parts or a value.")
              .example("TIME(15, 30, 0)", "TIME '15:30:00'")
              .rows("INT64, INT64, INT64 -> TIME", row -> time(row, 0))
              .prepared("TIMESTAMP, STRING? -> TIME", TemporalFunctions::convert)
              .prepared("TIME|DATETIME -> TIME", TemporalFunctions::convert, INFALLIBLE),
          function(
                  "DATETIME(year, month, day, hour, minute, second), DATETIME(date, time) or"
                      + " DATETIME(x[, zone])",
                  "A DATETIME from its parts or a value.")
              .example("DATETIME(2024, 1, 2, 3, 4, 5)", "DATETIME '2024-01-02 03:04:05'")
              .rows(
                  "INT64, INT64, INT64, INT64, INT64, INT64 -> DATETIME",
                  row -> date(row).atTime(time(row, 3)))
              .rows(
                  "DATE, TIME -> DATETIME",
                  row -> ((LocalDate) row.value(0)).atTime((LocalTime) row.value(1)),
                  INFALLIBLE)
              .prepared("DATETIME|DATE -> DATETIME", TemporalFunctions::convert, INFALLIBLE)
              .prepared("TIMESTAMP, STRING? -> DATETIME", TemporalFunctions::convert)
              .prepared("STRING -> DATETIME", TemporalFunctions::parse),
          function("TIMESTAMP(x[, zone])", "The instant when a zone's clocks show the value.")
              .example("TIMESTAMP('2024-01-01', 'Asia/Tokyo')", "TIMESTAMP '2023-12-31 15:00:00'")
              .preparedRows("STRING, STRING? -> TIMESTAMP", TemporalFunctions::timestamp)
              .prepared("DATE|DATETIME, STRING? -> TIMESTAMP", TemporalFunctions::convert)
              .prepared("TIMESTAMP -> TIMESTAMP", TemporalFunctions::convert, INFALLIBLE),
          function("UNIX_DATE(date)", "The days since 1970-01-01.")
              .example("UNIX_DATE(DATE '1970-02-01')", "31")
              .on("DATE -> INT64", call -> Results.of(call, INT64, call.longs(0)), INFALLIBLE),
          function("DATE_FROM_UNIX_DATE(days)", "The inverse of `UNIX_DATE`.")
              .example("DATE_FROM_UNIX_DATE(-1)", "DATE '1969-12-31'")
              .on("INT64 -> DATE", call -> TemporalCasts.inRange(call, DATE, call.longs(0))),
          toUnix("SECONDS", DatePart.Unit.SECOND, "60"),
          toUnix("MILLIS", DatePart.Unit.MILLISECOND, "60000"),
          toUnix("MICROS", DatePart.Unit.MICROSECOND, "60000000"),
          fromUnix("SECONDS", MICROS_PER_SECOND, "60"),
          fromUnix("MILLIS", 1000, "60000"),
          fromUnix("MICROS", 1, "60000000"));

  private static final String ONE_MINUTE_IN = "TIMESTAMP '1970-01-01 00:01:00'";

  private TemporalFunctions() {}

  private static Declaration current(ScalarType type) {
    return function("CURRENT_" + type + "([zone])", "The " + type + " when the statement started.")
        .example("CURRENT_" + type + "()", type + "(CURRENT_TIMESTAMP())")
        .prepared(
            "STRING? -> " + type,
            site -> {
              TimeZones zones = new TimeZones(site, 0);
              return call -> {
                long[] now =
                    Results.repeated(call, TIMESTAMP, site.environment().startMicros()).values();
                return TemporalCasts.fromLocal(call, zones.toLocal(call, now), type, zones);
              };
            });
  }

  private static Declaration toUnix(String suffix, DatePart.Unit unit, String oneMinute) {
    DatePart part = new DatePart(unit, 0);
    String units = unit.name().toLowerCase(Locale.ROOT) + "s";
    return function("UNIX_" + suffix + "(timestamp)", "The " + units + " since 1970, rounded down.")
        .example("UNIX_" + suffix + "(" + ONE_MINUTE_IN + ")", oneMinute)
        .on(
            "TIMESTAMP -> INT64",
            call -> {
              long[] values = call.longs(0);
              long[] out = Results.newLongs(call);
              for (int row = 0; row < call.size(); row++) {
                out[row] = part.period(values[row]);
              }
              return Results.of(call, INT64, out);
            },
            INFALLIBLE);
  }

  private static Declaration fromUnix(String suffix, long unitMicros, String oneMinute) {
    long most = Long.MAX_VALUE / unitMicros;
    return function("TIMESTAMP_" + suffix + "(count)", "The inverse of `UNIX_" + suffix + "`.")
        .example("TIMESTAMP_" + suffix + "(" + oneMinute + ")", ONE_MINUTE_IN)
        .on(
            "INT64 -> TIMESTAMP",
            call -> {
              long[] counts = call.longs(0);
              long[] out = Results.newLongs(call);
              for (int row = 0; row < call.size(); row++) {
                out[row] = Math.clamp(counts[row], -most, most) * unitMicros;
              }
              return TemporalCasts.inRange(call, TIMESTAMP, out);
            });
  }

  private static Kernel convert(CallSite site) {
    return TemporalCasts.kernel((ScalarType) site.resultType(), new TimeZones(site, 1));
  }

  private static Kernel parse(CallSite site) {
    return Casts.kernel(STRING, site.resultType(), site.environment());
  }

  /// The text may be any TIMESTAMP's, of which a DATE's is one.
  private static Kernel dateOfText(CallSite site) {
    Kernel parse = Casts.kernel(STRING, TIMESTAMP, site.environment());
    TimeZones zones = new TimeZones(site, 1);
    return call -> {
      long[] instants = ((LongVector) parse.apply(call)).values();
      return TemporalCasts.fromLocal(call, zones.toLocal(call, instants), DATE, zones);
    };
  }

  private static RowFunction timestamp(CallSite site) {
    TimeZones zones = new TimeZones(site, 1);
    return row -> {
      if (row.has(1)) {
        // Text may not name a zone beside the argument: it must read as a DATETIME.
        var _ = ValueText.parse(DATETIME, row.text(0), ZoneOffset.UTC);
      }
      return ValueText.parse(TIMESTAMP, row.text(0), zones.at(row));
    };
  }

  private static LocalDate date(Row row) {
    try {
      if (row.integer(0) >= 1 && row.integer(0) <= 9999) {
        return LocalDate.of(field(row, 0), field(row, 1), field(row, 2));
      }
      throw invalid("date", "%04d-%02d-%02d", row, 0);
    } catch (DateTimeException _) {
      throw invalid("date", "%04d-%02d-%02d", row, 0);
    }
  }

  private static LocalTime time(Row row, int first) {
    try {
      return LocalTime.of(field(row, first), field(row, first + 1), field(row, first + 2));
    } catch (DateTimeException _) {
      throw invalid("time", "%02d:%02d:%02d", row, first);
    }
  }

  private static int field(Row row, int argument) {
    return Math.clamp(row.integer(argument), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  private static FreshetException invalid(String what, String format, Row row, int first) {
    Object[] fields = {row.integer(first), row.integer(first + 1), row.integer(first + 2)};
    return invalidQuery(
        "Input calculates to invalid " + what + ": " + String.format(Locale.ROOT, format, fields));
  }
}
