package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import java.util.List;
import java.util.function.DoubleBinaryOperator;

/// Functions of an array's elements: some of them, or their distance from another array's.
final class ElementFunctions {
  private static final String VECTORS = "ARRAY<FLOAT64>, ARRAY<FLOAT64> -> FLOAT64";

  static final List<Declaration> ALL =
      List.of(
          function("ARRAY_FIRST(array)", "The first element. An empty array is an error.")
              .example("ARRAY_FIRST([7, 8])", "7")
              .rows("ARRAY -> ANY", row -> filled(row, "ARRAY_FIRST", "first").getFirst()),
          function("ARRAY_LAST(array)", "The last element. An empty array is an error.")
              .example("ARRAY_LAST([7, 8])", "8")
              .rows("ARRAY -> ANY", row -> filled(row, "ARRAY_LAST", "last").getLast()),
          function(
                  "ARRAY_SLICE(array, first, last)",
                  "The elements between two offsets, both included. -1 is the last.")
              .example("ARRAY_SLICE([5, 6, 7, 8], 1, -2)", "[6, 7]")
              .rows("ARRAY, INT64, INT64 -> ARRAY", ElementFunctions::slice, INFALLIBLE),
          function("EUCLIDEAN_DISTANCE(a, b)", "The distance between two vectors.")
              .example("EUCLIDEAN_DISTANCE([1.0, 2.0], [4.0, 6.0])", "5.0")
              .rows(VECTORS, row -> Math.sqrt(sum(row, (a, b) -> (a - b) * (a - b)))),
          function("COSINE_DISTANCE(a, b)", "One less the cosine of the angle between two vectors.")
              .example("COSINE_DISTANCE([1.0, 0.0], [0.0, 2.0])", "1.0")
              .rows(VECTORS, ElementFunctions::cosineDistance));

  private ElementFunctions() {}

  private static List<?> filled(Row row, String function, String which) {
    List<?> elements = (List<?>) row.value(0);
    if (elements.isEmpty()) {
      throw invalidQuery(function + " cannot get the " + which + " element of an empty array");
    }
    return elements;
  }

  private static List<?> slice(Row row) {
    List<?> elements = (List<?>) row.value(0);
    int size = elements.size();
    long first = Math.max(row.integer(1) < 0 ? row.integer(1) + size : row.integer(1), 0);
    long last = Math.min(row.integer(2) < 0 ? row.integer(2) + size : row.integer(2), size - 1);
    return first > last ? List.of() : elements.subList((int) first, (int) last + 1);
  }

  private static double cosineDistance(Row row) {
    double lengths = Math.sqrt(sum(row, (a, _) -> a * a)) * Math.sqrt(sum(row, (_, b) -> b * b));
    if (lengths == 0) {
      throw invalidQuery("Cannot compute cosine distance against zero vector");
    }
    return 1 - sum(row, (a, b) -> a * b) / lengths;
  }

  private static double sum(Row row, DoubleBinaryOperator term) {
    List<?> first = (List<?>) row.value(0);
    List<?> second = (List<?>) row.value(1);
    if (first.size() != second.size()) {
      throw invalidQuery("Array length mismatch: " + first.size() + " and " + second.size());
    }
    double sum = 0;
    for (int i = 0; i < first.size(); i++) {
      if (!(first.get(i) instanceof Double a && second.get(i) instanceof Double b)) {
        throw invalidQuery("Cannot compute a distance between arrays with a NULL element");
      }
      sum += term.applyAsDouble(a, b);
    }
    return sum;
  }
}
