package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Operators;
import dev.freshet.storage.vector.ArrayVector;
import java.util.List;
import java.util.StringJoiner;

/// Subscripts, and the functions that take or make arrays.
final class ArrayFunctions {
  static final List<Declaration> ALL =
      List.of(
          operator(
                  Operators.OFFSET,
                  "array[OFFSET(n)]",
                  "The element at `n`, from 0. Also `array[n]`. `SAFE_OFFSET` gives NULL outside.")
              .example("['a', 'b'][OFFSET(1)]", "'b'")
              .on("ARRAY, INT64 -> ANY", call -> ArrayKernels.element(call, 0)),
          operator(
                  Operators.ORDINAL,
                  "array[ORDINAL(n)]",
                  "The element at `n`, from 1. `SAFE_ORDINAL` gives NULL outside.")
              .example("['a', 'b'][ORDINAL(1)]", "'a'")
              .on("ARRAY, INT64 -> ANY", call -> ArrayKernels.element(call, 1)),
          function("ARRAY_LENGTH(array)", "The number of elements.")
              .example("ARRAY_LENGTH([7, 8])", "2")
              .on("ARRAY -> INT64", ArrayKernels::length, INFALLIBLE),
          function("ARRAY_CONCAT(array, ...)", "The arrays joined.")
              .example("ARRAY_CONCAT([1], [2, 3])", "[1, 2, 3]")
              .on("ARRAY... -> ARRAY", ArrayKernels::concat, INFALLIBLE),
          function("ARRAY_REVERSE(array)", "The elements backward.")
              .example("ARRAY_REVERSE([1, 2, 3])", "[3, 2, 1]")
              .on("ARRAY -> ARRAY", ArrayKernels::reverse, INFALLIBLE),
          function(
                  "ARRAY_TO_STRING(array, delimiter[, null_text])",
                  "The elements joined. NULLs are left out, unless they have a text.")
              .example("ARRAY_TO_STRING(['a', NULL, 'b'], '-')", "'a-b'")
              .rows(
                  "ARRAY<STRING>|ARRAY<BYTES>, STRING|BYTES, STRING|BYTES? -> STRING|BYTES",
                  ArrayFunctions::join),
          function("GENERATE_ARRAY(first, last[, step])", "The numbers from first through last.")
              .example("GENERATE_ARRAY(10, 1, -4)", "[10, 6, 2]")
              .on("INT64, INT64, INT64? -> ARRAY<INT64>", c -> Sequences.ofLongs(c, INT64, 1))
              .rows("NUMERIC, NUMERIC, NUMERIC? -> ARRAY<NUMERIC>", Sequences::ofDecimals)
              .rows(
                  "BIGNUMERIC, BIGNUMERIC, BIGNUMERIC? -> ARRAY<BIGNUMERIC>", Sequences::ofDecimals)
              .rows("FLOAT64, FLOAT64, FLOAT64? -> ARRAY<FLOAT64>", Sequences::ofFloats),
          function(
                  "GENERATE_DATE_ARRAY(first, last[, INTERVAL n part])",
                  "The dates from first through last, by default each day.")
              .example(
                  "GENERATE_DATE_ARRAY('2024-01-01', '2024-01-10', INTERVAL 1 WEEK)",
                  "[DATE '2024-01-01', DATE '2024-01-08']")
              .prepared("DATE, DATE, INTERVAL_OF? -> ARRAY<DATE>", Sequences::ofDates),
          function(
                  "GENERATE_TIMESTAMP_ARRAY(first, last, INTERVAL n part)",
                  "The instants from first through last.")
              .example(
                  "GENERATE_TIMESTAMP_ARRAY('2024-01-01', '2024-01-02', INTERVAL 24 HOUR)",
                  "[TIMESTAMP '2024-01-01', TIMESTAMP '2024-01-02']")
              .prepared(
                  "TIMESTAMP, TIMESTAMP, INTERVAL_OF -> ARRAY<TIMESTAMP>",
                  Sequences::ofTimestamps));

  private ArrayFunctions() {}

  private static String join(Row row) {
    ArrayVector arrays = (ArrayVector) row.call().argument(0);
    Invocation elements = row.call().withArguments(List.of(arrays.elements()));
    StringJoiner joined = new StringJoiner(row.text(1));
    for (int at = arrays.starts()[row.index()]; at < arrays.ends()[row.index()]; at++) {
      if (!arrays.elements().isNull(at)) {
        joined.add(new Row(elements, at).text(0));
      } else if (row.has(2)) {
        joined.add(row.text(2));
      }
      Limits.checkOutput("ARRAY_TO_STRING", joined.length(), Limits.MAX_VALUE_BYTES);
    }
    return joined.toString();
  }
}
