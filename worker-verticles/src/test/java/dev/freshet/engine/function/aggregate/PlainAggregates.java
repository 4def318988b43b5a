package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Each aggregate over one group's boxed values, written for clarity alone.
final class PlainAggregates {
  /// Stands for a result that is out of range.
  static final Object OVERFLOW = "overflow";

  private PlainAggregates() {}

  static Object of(Aggregation call, List<Object> all) {
    Stream<Object> stream = all.stream();
    if (!call.function().equals("array_agg") || call.ignoreNulls()) {
      stream = stream.filter(Objects::nonNull);
    }
    if (call.distinct()) {
      stream = stream.distinct();
    }
    if (!call.order().isEmpty()) {
      stream = stream.sorted(Comparator.nullsFirst(PlainAggregates::compare).reversed());
    }
    List<Object> values = stream.limit(call.limit()).toList();
    return switch (call.function()) {
      case "count" -> (long) (call.arity() == 0 ? all : values).size();
      case "countif" -> (long) Collections.frequency(values, true);
      default -> values.isEmpty() ? null : ofSome(call, values);
    };
  }

  private static Object ofSome(Aggregation call, List<Object> values) {
    return switch (call.function()) {
      case "any_value" -> values.getFirst();
      case "min" -> Collections.min(values, PlainAggregates::compare);
      case "max" -> Collections.max(values, PlainAggregates::compare);
      case "logical_and" -> !values.contains(false);
      case "logical_or" -> values.contains(true);
      case "bit_and" -> values.stream().mapToLong(v -> (Long) v).reduce(-1, (a, b) -> a & b);
      case "bit_or" -> values.stream().mapToLong(v -> (Long) v).reduce(0, (a, b) -> a | b);
      case "bit_xor" -> values.stream().mapToLong(v -> (Long) v).reduce(0, (a, b) -> a ^ b);
      case "sum" -> quotient(call.type(), sum(values, 1), 1);
      case "avg" -> quotient(call.type(), sum(values, 1), values.size());
      case "var_pop" -> variance(values, values.size());
      case "stddev_samp" ->
          values.size() < 2 ? null : Math.sqrt(variance(values, values.size() - 1));
      case "array_agg" -> values;
      case "array_concat_agg" -> values.stream().flatMap(v -> ((List<?>) v).stream()).toList();
      case "string_agg" -> values.stream().map(String::valueOf).collect(Collectors.joining(","));
      default -> throw new IllegalArgumentException(call.function());
    };
  }

  private static BigDecimal sum(List<Object> values, int power) {
    return values.stream()
        .map(value -> new BigDecimal(value.toString()).pow(power))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static Object quotient(Type type, BigDecimal sum, int divisor) {
    if (type == ScalarType.FLOAT64) {
      return sum.doubleValue() / divisor;
    }
    if (type == ScalarType.INT64) {
      return sum.toBigInteger().bitLength() < Long.SIZE ? (Object) sum.longValue() : OVERFLOW;
    }
    BigDecimal quotient = sum.divide(BigDecimal.valueOf(divisor), 9, RoundingMode.HALF_UP);
    return quotient.precision() <= 38 ? Decimals.normalize(quotient) : OVERFLOW;
  }

  private static double variance(List<Object> values, int divisor) {
    BigDecimal scaled =
        sum(values, 2).multiply(BigDecimal.valueOf(values.size())).subtract(sum(values, 1).pow(2));
    return scaled.doubleValue() / values.size() / divisor;
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }
}
