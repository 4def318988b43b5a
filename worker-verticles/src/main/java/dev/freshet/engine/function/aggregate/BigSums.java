package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INTERVAL;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The aggregates of BIGNUMERIC and INTERVAL: sums of integers of any size, finished exactly.
///
/// The state is the count and then each sum, as BYTES in two's complement.
final class BigSums extends ValueAccumulator {
  /// A reference, a `BigInteger`, and an array of up to 576 bits.
  private static final long BYTES_PER_SUM = 136;

  /// More than a double has, so that it is rounded once.
  private static final MathContext DIGITS = MathContext.DECIMAL128;

  private final Type type;
  private final int width;
  private final Function<Object, List<BigInteger>> terms;
  private final Function<List<BigInteger>, @Nullable Object> finish;
  private final List<BigInteger> cells = new ArrayList<>();

  /// `finish` is given a count that is not zero, and then the sum of each of a value's `terms`.
  private BigSums(
      Type type,
      int sums,
      Function<Object, List<BigInteger>> terms,
      Function<List<BigInteger>, @Nullable Object> finish) {
    this.type = type;
    this.width = sums + 1;
    this.terms = terms;
    this.finish = finish;
  }

  static BigSums ofDecimals(boolean average) {
    return new BigSums(
        BIGNUMERIC,
        1,
        value -> List.of(BigNumerics.unscaled((BigDecimal) value)),
        sums ->
            new BigDecimal(sums.get(1), BigNumerics.SCALE)
                .divide(
                    average ? new BigDecimal(sums.get(0)) : BigDecimal.ONE, RoundingMode.HALF_UP));
  }

  static BigSums ofIntervals(boolean average) {
    return new BigSums(
        INTERVAL,
        3,
        value -> {
          Interval interval = (Interval) value;
          return LongStream.of(interval.months(), interval.days(), interval.micros())
              .mapToObj(BigInteger::valueOf)
              .toList();
        },
        sums ->
            Interval.quotient(
                sums.get(1), sums.get(2), sums.get(3), average ? sums.get(0) : BigInteger.ONE));
  }

  static BigSums spread(boolean sample, boolean root) {
    return new BigSums(
        FLOAT64,
        2,
        value -> {
          BigInteger unscaled = BigNumerics.unscaled((BigDecimal) value);
          return List.of(unscaled, unscaled.pow(2));
        },
        sums -> {
          BigInteger count = sums.get(0);
          BigInteger pairs = count.multiply(sample ? count.subtract(BigInteger.ONE) : count);
          if (pairs.signum() == 0) {
            return null;
          }
          BigInteger scatter = count.multiply(sums.get(2)).subtract(sums.get(1).pow(2));
          BigDecimal variance =
              new BigDecimal(scatter, 2 * BigNumerics.SCALE).divide(new BigDecimal(pairs), DIGITS);
          return (root ? variance.sqrt(DIGITS) : variance).doubleValue();
        });
  }

  @Override
  void addValues(Groups groups, FlatVector values, Allocator allocator) {
    reserve(groups.count());
    for (int row = 0; row < groups.rows(); row++) {
      int cell = groups.ids()[row] * width;
      addTo(cell, BigInteger.ONE);
      for (BigInteger term : terms.apply(values.value(row))) {
        addTo(++cell, term);
      }
    }
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    reserve(groups.count());
    List<FlatVector> parts = ((StructVector) state.flatten(allocator)).fields();
    for (int part = 0; part < width; part++) {
      BytesVector sums = (BytesVector) parts.get(part);
      for (int row = 0; row < groups.rows(); row++) {
        addTo(
            groups.ids()[row] * width + part,
            new BigInteger(sums.data(), sums.starts()[row], sums.length(row)));
      }
    }
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    return read(
        StructType.anonymous(Collections.nCopies(width, BYTES)),
        from,
        to,
        sums -> sums.stream().map(sum -> new Bytes(sum.toByteArray())).toList());
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    return read(type, from, to, sums -> sums.getFirst().signum() == 0 ? null : finish.apply(sums));
  }

  @Override
  public long retainedBytes() {
    return BYTES_PER_SUM * cells.size();
  }

  private Vector read(
      Type as, int from, int to, Function<List<BigInteger>, @Nullable Object> value) {
    reserve(to);
    VectorBuilder values = VectorBuilder.of(as);
    for (int group = from; group < to; group++) {
      values.append(value.apply(cells.subList(group * width, (group + 1) * width)));
    }
    return values.build();
  }

  private void addTo(int cell, BigInteger term) {
    cells.set(cell, cells.get(cell).add(term));
  }

  private void reserve(int groups) {
    cells.addAll(Collections.nCopies(Math.max(0, groups * width - cells.size()), BigInteger.ZERO));
  }
}
