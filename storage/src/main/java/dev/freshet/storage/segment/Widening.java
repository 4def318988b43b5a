package dev.freshet.storage.segment;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/// Reads values that were written before their column was given a wider type. Each conversion keeps
/// their order, so it serves for bounds too.
final class Widening {
  private Widening() {}

  static ValueReader of(ValueReader values, ScalarType stored, ScalarType wanted) {
    BiFunction<FlatVector, Allocator, FlatVector> convert = conversion(stored, wanted);
    return (first, rows, allocator) ->
        convert.apply(values.read(first, rows, allocator).flatten(allocator), allocator);
  }

  private static BiFunction<FlatVector, Allocator, FlatVector> conversion(
      ScalarType stored, ScalarType wanted) {
    if (stored == ScalarType.INT64 && wanted == ScalarType.NUMERIC) {
      return (in, _) -> DecimalVector.narrow(in.size(), 0, ((LongVector) in).values(), in.nulls());
    }
    if (stored == ScalarType.INT64 && wanted == ScalarType.FLOAT64) {
      return (in, allocator) -> doubles((LongVector) in, allocator);
    }
    if (stored == ScalarType.INT64 && wanted == ScalarType.BIGNUMERIC) {
      return (in, _) -> boxed(in, wanted, value -> BigDecimal.valueOf((Long) value));
    }
    if (stored == ScalarType.NUMERIC && wanted == ScalarType.BIGNUMERIC) {
      return (in, _) -> boxed(in, wanted, value -> value);
    }
    if (Decimals.isDecimal(stored) && wanted == ScalarType.FLOAT64) {
      return (in, _) -> boxed(in, wanted, value -> ((BigDecimal) value).doubleValue());
    }
    if (stored == ScalarType.DATE && wanted == ScalarType.DATETIME) {
      return (in, allocator) -> midnights((LongVector) in, allocator);
    }
    throw FreshetException.notImplemented("reading a stored " + stored + " as " + wanted);
  }

  private static FlatVector doubles(LongVector integers, Allocator allocator) {
    double[] values = allocator.doubles(integers.size());
    for (int row = 0; row < integers.size(); row++) {
      values[row] = (double) integers.values()[row];
    }
    return new DoubleVector(integers.size(), values, integers.nulls());
  }

  private static FlatVector midnights(LongVector days, Allocator allocator) {
    long[] values = allocator.longs(days.size());
    for (int row = 0; row < days.size(); row++) {
      values[row] = days.values()[row] * Longs.MICROS_PER_DAY;
    }
    return new LongVector(ScalarType.DATETIME, days.size(), values, days.nulls());
  }

  private static FlatVector boxed(FlatVector in, ScalarType type, UnaryOperator<Object> convert) {
    VectorBuilder out = VectorBuilder.of(type);
    for (int row = 0; row < in.size(); row++) {
      out.append(in.isNull(row) ? null : convert.apply(in.value(row)));
    }
    return out.build();
  }
}
