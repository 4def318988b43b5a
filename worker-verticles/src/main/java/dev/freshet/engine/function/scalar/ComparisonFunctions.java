package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Operators;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Comparisons, and the functions that choose among their arguments by comparing them.
final class ComparisonFunctions {
  private static final String EQUALITY = "EQUATABLE, EQUATABLE -> BOOL";
  private static final String ORDER = "ORDERABLE, ORDERABLE -> BOOL";

  static final List<Declaration> ALL =
      List.of(
          operator(Operators.EQUAL, "x = y", "Equality. NaN equals nothing; STRUCTs go by field.")
              .example("(1, NULL) = (2, 3)", "FALSE")
              .on(EQUALITY, Comparisons::equal, INFALLIBLE),
          operator(Operators.NOT_EQUAL, "x != y", "The opposite of `=`. Also `<>`.")
              .example("'a' != 'A'", "TRUE")
              .on(EQUALITY, c -> Logic.not(Comparisons.equal(c), c.allocator()), INFALLIBLE),
          operator(Operators.LESS, "x < y", "Less. Strings are ordered by code point.")
              .example("'Z' < 'a'", "TRUE")
              .on(ORDER, call -> Comparisons.less(call, 0, 1), INFALLIBLE),
          operator(Operators.LESS_OR_EQUAL, "x <= y", "Less or equal.")
              .example("2 <= 2", "TRUE")
              .on(ORDER, call -> Comparisons.lessOrEqual(call, 0, 1), INFALLIBLE),
          operator(Operators.GREATER, "x > y", "Greater.")
              .example("2 > 2", "FALSE")
              .on(ORDER, call -> Comparisons.less(call, 1, 0), INFALLIBLE),
          operator(Operators.GREATER_OR_EQUAL, "x >= y", "Greater or equal.")
              .example("2.5 >= 2", "TRUE")
              .on(ORDER, call -> Comparisons.lessOrEqual(call, 1, 0), INFALLIBLE),
          operator(Operators.BETWEEN, "x BETWEEN low AND high", "`low <= x AND x <= high`.")
              .example("5 BETWEEN NULL AND 4", "FALSE")
              .on(
                  "ORDERABLE, ORDERABLE, ORDERABLE -> BOOL",
                  Comparisons::between,
                  SEES_NULLS,
                  INFALLIBLE),
          operator(Operators.IN, "x IN (y, ...)", "`x = y OR ...`.")
              .example("2 IN (1, 2, NULL)", "TRUE")
              .prepared(
                  "EQUATABLE, EQUATABLE... -> BOOL", InKernels::inList, SEES_NULLS, INFALLIBLE),
          operator(
                  Operators.IN_ARRAY,
                  "x IN UNNEST(array)",
                  "`IN` over the elements. False for an empty or NULL array.")
              .example("3 IN UNNEST([1, 2])", "FALSE")
              .prepared("EQUATABLE, ARRAY -> BOOL", InKernels::inArray, SEES_NULLS, INFALLIBLE),
          operator(Operators.IS_NULL, "x IS NULL", "Whether the value is NULL.")
              .example("'' IS NULL", "FALSE")
              .on("ANY -> BOOL", Logic::isNull, SEES_NULLS, INFALLIBLE),
          operator(
                  Operators.NOT_DISTINCT,
                  "x IS NOT DISTINCT FROM y",
                  "Equality as GROUP BY has it: NULL equals NULL, and NaN equals NaN.")
              .example("NULL IS NOT DISTINCT FROM NULL", "TRUE")
              .on("ANY, ANY -> BOOL", Comparisons::notDistinct, SEES_NULLS, INFALLIBLE),
          operator(Operators.NOT, "NOT x", "Negation.")
              .example("NOT TRUE", "FALSE")
              .on(
                  "BOOL -> BOOL",
                  call -> Logic.not((LongVector) call.argument(0), call.allocator()),
                  INFALLIBLE),
          function("NULLIF(x, y)", "NULL if `x = y`, and otherwise `x`.")
              .example("NULLIF(1, 0)", "1")
              .on(
                  "EQUATABLE, EQUATABLE -> EQUATABLE",
                  ComparisonFunctions::nullIf,
                  SEES_NULLS,
                  INFALLIBLE),
          function("LEAST(x, ...)", "The least argument; NULL if any is, or else NaN if any is.")
              .example("LEAST(3, 1, 2)", "1")
              .on("ORDERABLE... -> ORDERABLE", call -> extreme(call, -1), INFALLIBLE),
          function("GREATEST(x, ...)", "The greatest argument, with NULL and NaN as in `LEAST`.")
              .example("GREATEST('a', 'c', 'b')", "'c'")
              .on("ORDERABLE... -> ORDERABLE", call -> extreme(call, 1), INFALLIBLE),
          function("RANGE_BUCKET(x, bounds)", "How many of the ascending bounds are at most `x`.")
              .example("RANGE_BUCKET(20, [0, 10, 20, 30])", "3")
              .rows("ORDERABLE, ARRAY -> INT64", ComparisonFunctions::rangeBucket),
          function("ERROR(message)", "Fails the query, if a row needs its value.")
              .example("IF(TRUE, 1, ERROR('unreachable'))", "1")
              .rows("STRING -> INT64", ComparisonFunctions::error, SEES_NULLS));

  private ComparisonFunctions() {}

  private static FlatVector nullIf(Invocation call) {
    LongVector equal = Comparisons.equal(call);
    boolean[] nulls = Nulls.copy(call.argument(0).nulls(), call.size(), call.allocator());
    for (int row = 0; row < call.size(); row++) {
      nulls[row] |= !equal.isNull(row) & (equal.values()[row] != 0);
    }
    return call.argument(0).withNulls(nulls);
  }

  private static FlatVector extreme(Invocation call, int direction) {
    int size = call.size();
    FlatVector all = ArrayKernels.endToEnd(call.argument(0).type(), call.arguments());
    int[] chosen = call.allocator().ints(size);
    for (int row = 0; row < size; row++) {
      int best = row;
      for (int next = row + size; next < all.size() && !InKernels.isNan(all, best); next += size) {
        if (InKernels.isNan(all, next) || all.compareValues(next, all, best) * direction > 0) {
          best = next;
        }
      }
      chosen[row] = best;
    }
    return all.take(chosen, size, call.allocator());
  }

  private static @Nullable Long rangeBucket(Row row) {
    FlatVector points = row.call().argument(0);
    if (InKernels.isNan(points, row.index())) {
      return null;
    }
    ArrayVector arrays = (ArrayVector) row.call().argument(1);
    FlatVector bounds = arrays.elements();
    int first = arrays.starts()[row.index()];
    long bucket = 0;
    for (int bound = first; bound < arrays.ends()[row.index()]; bound++) {
      if (bounds.isNull(bound) || InKernels.isNan(bounds, bound)) {
        throw invalidQuery("Elements in input array to RANGE_BUCKET cannot be NULL or NaN");
      }
      if (bound > first && bounds.compareValues(bound - 1, bounds, bound) > 0) {
        throw invalidQuery("Elements in input array to RANGE_BUCKET must be in ascending order");
      }
      bucket += bounds.compareValues(bound, points, row.index()) <= 0 ? 1 : 0;
    }
    return bucket;
  }

  private static Object error(Row row) {
    boolean isNull = row.call().argument(0).isNull(row.index());
    throw invalidQuery(isNull ? "ERROR function called with NULL" : row.text(0));
  }
}
