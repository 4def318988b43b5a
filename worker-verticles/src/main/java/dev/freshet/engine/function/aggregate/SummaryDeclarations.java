package dev.freshet.engine.function.aggregate;

import static dev.freshet.engine.function.aggregate.AggregateFunction.Modifier.DISTINCT;
import static dev.freshet.engine.function.aggregate.AggregateFunction.Modifier.IGNORE_NULLS;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.aggregate.Cardinality.Input;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.List;
import java.util.Set;

/// The aggregates of two values, and the approximate ones.
final class SummaryDeclarations {
  private static final String PAIRS = " FROM UNNEST([STRUCT(1 AS x, 8 AS y), (3, 4)])";
  private static final String SKETCHES =
      "(s) FROM (SELECT HLL_COUNT.INIT(x) AS s FROM UNNEST([1, 2, 2, 3]) AS x GROUP BY x > 1)";

  static final List<AggregateFunction> ALL =
      List.of(
          new AggregateFunction(
              new Chapter.Entry(
                  "APPROX_COUNT_DISTINCT(x)",
                  List.of("ANY -> INT64"),
                  "The number of distinct values, within about 1%.",
                  "APPROX_COUNT_DISTINCT(x) FROM UNNEST([5, 5, 6]) AS x",
                  "2"),
              Set.of(DISTINCT),
              call -> cardinality(call, Input.ANY_VALUE)),
          new AggregateFunction(
              new Chapter.Entry(
                  "APPROX_QUANTILES([DISTINCT] x, n [RESPECT NULLS])",
                  List.of("ORDERABLE, INT64 -> ARRAY"),
                  "The least value, the boundaries of `n` equal shares, and the greatest. Exact up"
                      + " to 8,192 values.",
                  "APPROX_QUANTILES(x, 2) FROM UNNEST([1, 1, 4, 9, 10]) AS x",
                  "[1, 4, 10]"),
              Set.of(DISTINCT, IGNORE_NULLS),
              call -> {
                Type type = call.inputTypes().getFirst();
                return new Summaries(
                    Quantiles.stateType(type),
                    call.type(),
                    () -> new Quantiles(type, call.ignoreNulls()));
              }),
          top(
              new Chapter.Entry(
                  "APPROX_TOP_COUNT(x, n)",
                  List.of("ANY, INT64 -> ARRAY"),
                  "The `n` commonest values, as STRUCTs of `value` and `count`. Exact up to 10,000"
                      + " distinct values.",
                  "APPROX_TOP_COUNT(x, 1)[0].count FROM UNNEST([5, 5, 6]) AS x",
                  "2")),
          top(
              new Chapter.Entry(
                  "APPROX_TOP_SUM(x, weight, n)",
                  List.of("ANY, INT64|NUMERIC|BIGNUMERIC|FLOAT64, INT64 -> ARRAY"),
                  "The same by weight, as STRUCTs of `value` and `sum`.",
                  "APPROX_TOP_SUM(x, y, 1)[0].value" + PAIRS,
                  "1")),
          covariance("CORR", Covariance.Kind.CORRELATION, "Pearson's correlation.", "-1.0"),
          covariance(
              "COVAR_POP", Covariance.Kind.POPULATION, "The covariance of a population.", "-2.0"),
          covariance("COVAR_SAMP", Covariance.Kind.SAMPLE, "The covariance of a sample.", "-4.0"),
          new AggregateFunction(
              new Chapter.Entry(
                  "HLL_COUNT.INIT(x[, precision])",
                  List.of("INT64|NUMERIC|BIGNUMERIC|STRING|BYTES, INT64? -> BYTES"),
                  "A sketch of the distinct values, or NULL if there are none. But for decimals, it"
                      + " merges with BigQuery's.",
                  "HLL_COUNT.EXTRACT(HLL_COUNT.INIT(x)) FROM UNNEST([5, 5, 6]) AS x",
                  "2"),
              Set.of(),
              call -> cardinality(call, Input.STORED_VALUE)),
          new AggregateFunction(
              new Chapter.Entry(
                  "HLL_COUNT.MERGE(sketch)",
                  List.of("BYTES -> INT64"),
                  "The number of distinct values in all the sketches.",
                  "HLL_COUNT.MERGE" + SKETCHES,
                  "3"),
              Set.of(),
              call -> cardinality(call, Input.SKETCH)),
          new AggregateFunction(
              new Chapter.Entry(
                  "HLL_COUNT.MERGE_PARTIAL(sketch)",
                  List.of("BYTES -> BYTES"),
                  "One sketch of them all.",
                  "HLL_COUNT.EXTRACT(HLL_COUNT.MERGE_PARTIAL" + SKETCHES.replace("(s)", "(s))"),
                  "3"),
              Set.of(),
              call -> cardinality(call, Input.SKETCH)),
          by(
              "MAX_BY",
              true,
              "`x` of a row with the greatest `y`. It is `ANY_VALUE(x HAVING MAX y)`.",
              "1"),
          by("MIN_BY", false, "`x` of a row with the least `y`.", "3"));

  private SummaryDeclarations() {}

  private static Accumulator cardinality(Aggregation call, Input input) {
    return new Summaries(
        ScalarType.BYTES,
        call.type(),
        () -> new Cardinality(input, call.type() == ScalarType.INT64));
  }

  private static AggregateFunction top(Chapter.Entry entry) {
    return new AggregateFunction(
        entry,
        Set.of(),
        call ->
            new Summaries(
                TopValues.stateType(call.type()), call.type(), () -> new TopValues(call.type())));
  }

  private static AggregateFunction covariance(
      String name, Covariance.Kind kind, String summary, String result) {
    return new AggregateFunction(
        new Chapter.Entry(
            name + "(x, y)",
            List.of("FLOAT64, FLOAT64 -> FLOAT64"),
            summary,
            name + "(x, y)" + PAIRS,
            result),
        Set.of(),
        call -> new Summaries(Covariance.STATE, call.type(), () -> new Covariance(kind)));
  }

  private static AggregateFunction by(
      String name, boolean greatest, String summary, String result) {
    return new AggregateFunction(
        new Chapter.Entry(
            name + "(x, y)", List.of("ANY, EACH -> ANY"), summary, name + "(x, y)" + PAIRS, result),
        Set.of(),
        call ->
            new AtExtreme(
                Aggregation.of("any_value", List.of(call.type()), call.type()),
                call.inputTypes().getLast(),
                greatest));
  }
}
