package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;

/// Functions of an array's elements: some of them, or their distance from another array's.
final class ElementFunctions {
  private static final String VECTORS = "ARRAY<FLOAT64>, ARRAY<FLOAT64> -> FLOAT64";

  private static final String SPARSE_VECTORS = "ARRAY, ARRAY -> FLOAT64";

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
          function(
                  "EUCLIDEAN_DISTANCE(a, b)",
                  "The distance between two vectors: arrays of numbers, or of STRUCTs of a"
                      + " dimension and a FLOAT64.")
              .example("EUCLIDEAN_DISTANCE([1.0, 2.0], [4.0, 6.0])", "5.0")
              .rows(VECTORS, ElementFunctions::euclideanDistance)
              .rows(SPARSE_VECTORS, ElementFunctions::euclideanDistance),
          function("COSINE_DISTANCE(a, b)", "One less the cosine of the angle between two vectors.")
              .example("COSINE_DISTANCE([1.0, 0.0], [0.0, 2.0])", "1.0")
              .rows(VECTORS, ElementFunctions::cosineDistance)
              .rows(SPARSE_VECTORS, ElementFunctions::cosineDistance));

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

  private static double euclideanDistance(Row row) {
    return Math.sqrt(sum(dimensions(row), (a, b) -> (a - b) * (a - b)));
  }

  private static double cosineDistance(Row row) {
    Collection<double[]> pairs = dimensions(row);
    double lengths =
        Math.sqrt(sum(pairs, (a, _) -> a * a)) * Math.sqrt(sum(pairs, (_, b) -> b * b));
    if (lengths == 0) {
      throw invalidQuery("Cannot compute cosine distance against zero vector");
    }
    return 1 - sum(pairs, (a, b) -> a * b) / lengths;
  }

  private static double sum(Collection<double[]> pairs, DoubleBinaryOperator term) {
    double sum = 0;
    for (double[] pair : pairs) {
      sum += term.applyAsDouble(pair[0], pair[1]);
    }
    return sum;
  }

  /// The two vectors' values in each dimension that either has.
  private static Collection<double[]> dimensions(Row row) {
    List<List<?>> vectors = List.of((List<?>) row.value(0), (List<?>) row.value(1));
    boolean isSparse = ((ArrayType) row.type(0)).element() instanceof StructType;
    if (!isSparse && vectors.get(0).size() != vectors.get(1).size()) {
      throw invalidQuery(
          "Array length mismatch: " + vectors.get(0).size() + " and " + vectors.get(1).size());
    }
    Map<Object, double[]> pairs = new LinkedHashMap<>();
    for (int side = 0; side < vectors.size(); side++) {
      Set<Object> seen = new HashSet<>();
      for (Object element : vectors.get(side)) {
        List<?> entry = isSparse ? (List<?>) element : Arrays.asList(seen.size(), element);
        Object dimension = entry == null || entry.size() != 2 ? null : entry.getFirst();
        if (entry == null || dimension == null || !(entry.getLast() instanceof Double value)) {
          throw invalidQuery(
              "A vector's elements must be FLOAT64, or STRUCTs of a dimension and a FLOAT64, and"
                  + " not NULL");
        }
        if (!seen.add(dimension)) {
          throw invalidQuery("Duplicate dimension " + dimension + " in a vector");
        }
        pairs.computeIfAbsent(dimension, _ -> new double[2])[side] = value;
      }
    }
    return pairs.values();
  }
}
