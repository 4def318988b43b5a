package dev.freshet.engine.function.aggregate;

import static dev.freshet.engine.function.aggregate.AggregateFunction.Modifier.DISTINCT;
import static dev.freshet.engine.function.aggregate.AggregateFunction.Modifier.LIMIT;
import static dev.freshet.engine.function.aggregate.AggregateFunction.Modifier.ORDER_BY;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.aggregate.AggregateFunction.Modifier;
import dev.freshet.engine.function.aggregate.ChosenValue.Choice;
import dev.freshet.storage.type.ScalarType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/// Every aggregate function, in the manual's order.
final class Declarations {
  private static final String BIG_SUMS = "BIGNUMERIC|INTERVAL -> BIGNUMERIC|INTERVAL";

  static final List<AggregateFunction> ALL =
      List.of(
          new AggregateFunction(
              new Chapter.Entry(
                  "ANY_VALUE(x)",
                  List.of("ANY -> ANY"),
                  "One of the values. It is NULL only if all are.",
                  "ANY_VALUE(x) FROM UNNEST([NULL, 7]) AS x",
                  "7"),
              Set.of(DISTINCT),
              call -> new ChosenValue(call.type(), Choice.FIRST)),
          new AggregateFunction(
              new Chapter.Entry(
                  "ARRAY_AGG([DISTINCT] x [IGNORE NULLS] [ORDER BY ...] [LIMIT n])",
                  List.of("ANY -> ARRAY"),
                  "An array of the values, or NULL if there are none.",
                  "ARRAY_AGG(x ORDER BY x DESC LIMIT 2) FROM UNNEST([1, 3, 2]) AS x",
                  "[3, 2]"),
              EnumSet.allOf(Modifier.class),
              call -> new Collect(call, call.ignoreNulls(), Finishers::array)),
          new AggregateFunction(
              new Chapter.Entry(
                  "ARRAY_CONCAT_AGG(array [ORDER BY ...] [LIMIT n])",
                  List.of("ARRAY -> ARRAY"),
                  "The arrays joined into one. LIMIT counts arrays, not elements.",
                  "ARRAY_CONCAT_AGG([x, -x] ORDER BY x) FROM UNNEST([2, 1]) AS x",
                  "[1, -1, 2, -2]"),
              Set.of(ORDER_BY, LIMIT),
              call -> new Collect(call, true, Finishers::concatenatedArrays)),
          new AggregateFunction(
              new Chapter.Entry(
                  "AVG([DISTINCT] x)",
                  List.of("INT64|NUMERIC|FLOAT64 -> FLOAT64|NUMERIC|FLOAT64", BIG_SUMS),
                  "The mean.",
                  "AVG(x) FROM UNNEST([1, 2, NULL]) AS x",
                  "1.5"),
              Set.of(DISTINCT),
              call -> sum(call, true)),
          bitwise("BIT_AND", LongOperation.AND, "The bits that are set in every value.", "4"),
          bitwise("BIT_OR", LongOperation.OR, "The bits that are set in any value.", "7"),
          bitwise(
              "BIT_XOR", LongOperation.XOR, "The bits that are set an odd number of times.", "3"),
          new AggregateFunction(
              new Chapter.Entry(
                  "COUNT(* | [DISTINCT] x)",
                  List.of("ANY? -> INT64"),
                  "The number of rows, or of values that are not NULL.",
                  "COUNT(DISTINCT x) FROM UNNEST([5, 5, 6, NULL]) AS x",
                  "2"),
              Set.of(DISTINCT),
              _ -> new Count(false)),
          new AggregateFunction(
              new Chapter.Entry(
                  "COUNTIF(condition)",
                  List.of("BOOL -> INT64"),
                  "The number of rows where the condition is TRUE.",
                  "COUNTIF(x > 1) FROM UNNEST([1, 2, 3]) AS x",
                  "2"),
              Set.of(DISTINCT),
              _ -> new Count(true)),
          logical("LOGICAL_AND", LongOperation.AND, "Whether every value is TRUE.", "FALSE"),
          logical("LOGICAL_OR", LongOperation.OR, "Whether any value is TRUE.", "TRUE"),
          extreme("MAX", Choice.GREATEST, "The greatest value, or NaN if any is NaN.", "8"),
          extreme("MIN", Choice.LEAST, "The least value, or NaN if any is NaN.", "3"),
          spread("STDDEV", true, true, "The same as STDDEV_SAMP.", "SQRT(8)"),
          spread("STDDEV_POP", false, true, "The standard deviation of a population.", "2.0"),
          spread("STDDEV_SAMP", true, true, "The standard deviation of a sample.", "SQRT(8)"),
          new AggregateFunction(
              new Chapter.Entry(
                  "STRING_AGG([DISTINCT] x [, delimiter] [ORDER BY ...] [LIMIT n])",
                  List.of("STRING|BYTES, STRING|BYTES? -> STRING|BYTES"),
                  "The values joined by the delimiter, or by a comma.",
                  "STRING_AGG(x, ' & ' ORDER BY x) FROM UNNEST(['tea', NULL, 'cake']) AS x",
                  "'cake & tea'"),
              Set.of(DISTINCT, ORDER_BY, LIMIT),
              call -> new Collect(call, true, Finishers::joinedText)),
          new AggregateFunction(
              new Chapter.Entry(
                  "SUM([DISTINCT] x)",
                  List.of("INT64|NUMERIC|FLOAT64 -> INT64|NUMERIC|FLOAT64", BIG_SUMS),
                  "The sum. It overflows only if the final value is out of range.",
                  "SUM(x) FROM UNNEST([1, 2, NULL]) AS x",
                  "3"),
              Set.of(DISTINCT),
              call -> sum(call, false)),
          spread("VAR_POP", false, false, "The variance of a population.", "4.0"),
          spread("VAR_SAMP", true, false, "The variance of a sample.", "8.0"),
          spread("VARIANCE", true, false, "The same as VAR_SAMP.", "8.0"));

  private Declarations() {}

  private static Accumulator sum(Aggregation call, boolean average) {
    return switch ((ScalarType) call.inputTypes().getFirst()) {
      case FLOAT64 -> new FloatSum(average);
      case BIGNUMERIC -> BigSums.ofDecimals(average);
      case INTERVAL -> BigSums.ofIntervals(average);
      default -> new ExactSum(call.type(), average);
    };
  }

  private static AggregateFunction bitwise(
      String name, LongOperation operation, String summary, String result) {
    return new AggregateFunction(
        new Chapter.Entry(
            name + "([DISTINCT] x)",
            List.of("INT64 -> INT64"),
            summary,
            name + "(x) FROM UNNEST([5, 6]) AS x",
            result),
        Set.of(DISTINCT),
        _ -> new LongFold(ScalarType.INT64, operation));
  }

  private static AggregateFunction logical(
      String name, LongOperation operation, String summary, String result) {
    return new AggregateFunction(
        new Chapter.Entry(
            name + "(condition)",
            List.of("BOOL -> BOOL"),
            summary,
            name + "(x) FROM UNNEST([TRUE, FALSE, NULL]) AS x",
            result),
        Set.of(DISTINCT),
        _ -> new LongFold(ScalarType.BOOL, operation));
  }

  private static AggregateFunction extreme(
      String name, Choice choice, String summary, String result) {
    LongOperation operation = choice == Choice.LEAST ? LongOperation.MIN : LongOperation.MAX;
    return new AggregateFunction(
        new Chapter.Entry(
            name + "(x)",
            List.of("ORDERABLE -> ORDERABLE"),
            summary,
            name + "(x) FROM UNNEST([3, 8, NULL]) AS x",
            result),
        Set.of(DISTINCT),
        call ->
            switch ((ScalarType) call.type()) {
              case NUMERIC, STRING, BYTES, BIGNUMERIC, JSON, INTERVAL ->
                  new ChosenValue(call.type(), choice);
              case BOOL, INT64, FLOAT64, DATE, TIME, DATETIME, TIMESTAMP ->
                  new LongFold((ScalarType) call.type(), operation);
            });
  }

  private static AggregateFunction spread(
      String name, boolean sample, boolean root, String summary, String result) {
    return new AggregateFunction(
        new Chapter.Entry(
            name + "([DISTINCT] x)",
            List.of("FLOAT64|NUMERIC|BIGNUMERIC -> FLOAT64"),
            summary,
            name + "(x) FROM UNNEST([1, 5]) AS x",
            result),
        Set.of(DISTINCT),
        call ->
            switch ((ScalarType) call.inputTypes().getFirst()) {
              case NUMERIC -> new DecimalSpread(new Spread(sample, root));
              case BIGNUMERIC -> BigSums.spread(sample, root);
              default -> new Spread(sample, root);
            });
  }
}
