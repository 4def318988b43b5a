package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.Operators;
import java.util.List;
import java.util.function.Function;

/// EXTRACT, and the `_ADD`, `_SUB`, `_DIFF` and `_TRUNC` functions of each type.
final class CalendarFunctions {
  // As in BigQuery, a function named for one type also takes its neighbours.
  private static final String DATES = "DATE|DATETIME|TIMESTAMP";
  private static final String DATETIMES = "DATETIME|TIMESTAMP";
  private static final String TIMESTAMPS = "TIMESTAMP|DATETIME";

  static final List<Declaration> ALL =
      List.of(
          operator(
                  Operators.EXTRACT,
                  "EXTRACT(part FROM x [AT TIME ZONE zone])",
                  "One part of a value. `DAYOFWEEK` is 1 on Sunday; days before the first `WEEK`"
                      + " are in week 0.")
              .example("EXTRACT(ISOWEEK FROM DATE '2021-01-03')", "53")
              .prepared(
                  "DATE_PART, DATE|TIMESTAMP|DATETIME|TIME -> INT64",
                  CalendarKernels::extract,
                  INFALLIBLE)
              .prepared("DATE_PART, TIMESTAMP, STRING -> INT64", CalendarKernels::extract)
              .preparedRows("DATE_PART, INTERVAL -> INT64", IntervalKernels::extract, INFALLIBLE),
          moving("DATE_ADD", DATES, "Later by an interval; the last day of a month too short.")
              .example("DATE_ADD(DATE '2024-01-31', INTERVAL 1 MONTH)", "DATE '2024-02-29'"),
          moving("DATE_SUB", DATES, "Earlier by an interval.")
              .example("DATE_SUB(DATE '2024-03-01', INTERVAL 1 WEEK)", "DATE '2024-02-23'"),
          measuring("DATE_DIFF", DATES, "The boundaries of a part between two values.")
              .example("DATE_DIFF(DATE '2024-01-01', DATE '2023-12-31', YEAR)", "1"),
          truncating("DATE_TRUNC", DATES)
              .example("DATE_TRUNC(DATE '2024-05-15', WEEK(MONDAY))", "DATE '2024-05-13'"),
          moving("DATETIME_ADD", DATETIMES, "Later by an interval.")
              .example(
                  "DATETIME_ADD(DATETIME '2024-01-01', INTERVAL 90 MINUTE)",
                  "DATETIME '2024-01-01 01:30:00'"),
          moving("DATETIME_SUB", DATETIMES, "Earlier by an interval.")
              .example(
                  "DATETIME_SUB(DATETIME '2024-02-29', INTERVAL 1 YEAR)", "DATETIME '2023-02-28'"),
          measuring("DATETIME_DIFF", DATETIMES, "The boundaries of a part between two values.")
              .example(
                  "DATETIME_DIFF(DATETIME '2024-01-02', DATETIME '2024-01-01 23:59:00', DAY)", "1"),
          truncating("DATETIME_TRUNC", DATETIMES)
              .example(
                  "DATETIME_TRUNC(DATETIME '2024-05-15 10:20:30', QUARTER)",
                  "DATETIME '2024-04-01'"),
          moving("TIMESTAMP_ADD", TIMESTAMPS, "Later by up to `DAY`s, which are 24 hours long.")
              .example(
                  "TIMESTAMP_ADD(TIMESTAMP '2024-01-01', INTERVAL 48 HOUR)",
                  "TIMESTAMP '2024-01-03'"),
          moving("TIMESTAMP_SUB", TIMESTAMPS, "Earlier by an interval.")
              .example(
                  "TIMESTAMP_SUB(TIMESTAMP '2024-01-01', INTERVAL 1 DAY)",
                  "TIMESTAMP '2023-12-31'"),
          measuring(
                  "TIMESTAMP_DIFF",
                  TIMESTAMPS,
                  "The whole parts, up to `DAY`, between two instants.")
              .example(
                  "TIMESTAMP_DIFF(TIMESTAMP '2024-01-02', TIMESTAMP '2024-01-01 23:59:00', DAY)",
                  "0"),
          truncating("TIMESTAMP_TRUNC", TIMESTAMPS)
              .example(
                  "TIMESTAMP_TRUNC(TIMESTAMP '2024-01-01 20:00:00', DAY, 'Asia/Tokyo')",
                  "TIMESTAMP '2024-01-01 15:00:00'"),
          moving("TIME_ADD", "TIME", "Later by an interval, around the clock.")
              .example("TIME_ADD(TIME '23:00:00', INTERVAL 2 HOUR)", "TIME '01:00:00'"),
          moving("TIME_SUB", "TIME", "Earlier by an interval, around the clock.")
              .example("TIME_SUB(TIME '00:00:00', INTERVAL 1 SECOND)", "TIME '23:59:59'"),
          measuring("TIME_DIFF", "TIME", "The boundaries of a part between two values.")
              .example("TIME_DIFF(TIME '15:30:00', TIME '14:35:00', MINUTE)", "55"),
          truncating("TIME_TRUNC", "TIME")
              .example("TIME_TRUNC(TIME '15:30:00', HOUR)", "TIME '15:00:00'"),
          function("LAST_DAY(x[, part])", "The last day of the part, by default the month.")
              .example("LAST_DAY(DATE '2024-02-10')", "DATE '2024-02-29'")
              .prepared("DATE|DATETIME, DATE_PART? -> DATE", CalendarKernels::lastDay));

  private CalendarFunctions() {}

  private static Declaration moving(String name, String types, String summary) {
    int sign = name.endsWith("_ADD") ? 1 : -1;
    return function(name + "(x, INTERVAL n part)", summary)
        .prepared(
            types + ", INTERVAL_OF -> " + types, site -> CalendarKernels.add(site, name, sign));
  }

  private static Declaration measuring(String name, String types, String summary) {
    return function(name + "(later, earlier, part)", summary)
        .prepared(
            types + ", " + types + ", DATE_PART -> INT64",
            site -> CalendarKernels.difference(site, name),
            INFALLIBLE);
  }

  private static Declaration truncating(String name, String types) {
    boolean isZoned = types.contains("TIMESTAMP");
    Function<CallSite, Kernel> kernels = site -> CalendarKernels.truncate(site, name);
    Declaration declaration =
        function(
                name + (isZoned ? "(x, part[, zone])" : "(x, part)"),
                "The start of the part that holds the value.")
            .prepared(types + ", DATE_PART -> " + types, kernels);
    return isZoned
        ? declaration.prepared("TIMESTAMP, DATE_PART, STRING -> TIMESTAMP", kernels)
        : declaration;
  }
}
