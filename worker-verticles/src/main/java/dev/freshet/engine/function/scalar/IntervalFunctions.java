package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Operators;
import java.util.List;

/// Makes and normalizes intervals. Their arithmetic and EXTRACT are declared with the other types'.
final class IntervalFunctions {
  private static final String UNARY = "INTERVAL -> INTERVAL";

  static final List<Declaration> ALL =
      List.of(
          operator(
                  Operators.INTERVAL_OF,
                  "INTERVAL n part, INTERVAL 'text' part [TO part]",
                  "So many of one part, or a run of the fields of `Y-M D H:M:S.F`.")
              .example("INTERVAL 90 MINUTE", "INTERVAL '1:30' HOUR TO MINUTE")
              .preparedRows("INT64, DATE_PART -> INTERVAL", IntervalKernels::ofPart),
          function(
                  "MAKE_INTERVAL([year][, month][, day][, hour][, minute][, second])",
                  "An INTERVAL from its fields, which may be named.")
              .example("MAKE_INTERVAL(1, day => 3)", "INTERVAL '1-0 3' YEAR TO DAY")
              .optional(0, "year", INT64, 0L)
              .optional(1, "month", INT64, 0L)
              .optional(2, "day", INT64, 0L)
              .optional(3, "hour", INT64, 0L)
              .optional(4, "minute", INT64, 0L)
              .optional(5, "second", INT64, 0L)
              .rows("-> INTERVAL", IntervalKernels::make),
          function("JUSTIFY_DAYS(interval)", "Turns each 30 days into a month.")
              .example("JUSTIFY_DAYS(INTERVAL 35 DAY)", "INTERVAL '1 5' MONTH TO DAY")
              .rows(UNARY, row -> IntervalKernels.justifyDays(row.interval(0))),
          function("JUSTIFY_HOURS(interval)", "Turns each 24 hours into a day.")
              .example("JUSTIFY_HOURS(INTERVAL 30 HOUR)", "INTERVAL '1 6' DAY TO HOUR")
              .rows(UNARY, row -> IntervalKernels.justifyHours(row.interval(0))),
          function("JUSTIFY_INTERVAL(interval)", "Does both, and gives every part one sign.")
              .example("JUSTIFY_INTERVAL(INTERVAL '1 -1' DAY TO HOUR)", "INTERVAL 23 HOUR")
              .rows(UNARY, row -> IntervalKernels.justify(row.interval(0))));

  private IntervalFunctions() {}
}
