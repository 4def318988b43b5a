package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateEdgesTest {
  @Test
  void aSumOverflowsOnlyIfItsFinalValueDoes() {
    long max = Long.MAX_VALUE;
    assertThat(aggregate("sum", INT64, max, max, -max)).isEqualTo(max);
    assertThatThrownBy(() -> aggregate("sum", INT64, max, 1L)).hasMessageContaining("overflow");

    BigDecimal most = new BigDecimal("9".repeat(29) + ".999999999");
    BigDecimal least = most.negate();
    assertThat(aggregate("sum", NUMERIC, least, least, least, most, most)).isEqualTo(least);
    assertThat(aggregate("avg", NUMERIC, most, most, most, most)).isEqualTo(most);

    assertThat(aggregate("sum", FLOAT64, MAX_VALUE, MAX_VALUE, -MAX_VALUE)).isEqualTo(MAX_VALUE);
    assertThat(aggregate("avg", FLOAT64, MAX_VALUE, MAX_VALUE)).isEqualTo(MAX_VALUE);
    assertThatThrownBy(() -> aggregate("sum", FLOAT64, MAX_VALUE, MAX_VALUE))
        .hasMessageContaining("overflow");
  }

  /// Covers each width at which a batch stops being totalled in plain longs.
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void fullBatchesOfExtremeValuesSumExactly(int groups) {
    for (int rows : new int[] {Batch.ROWS - 1, Batch.ROWS}) {
      for (int bits = 30; bits < Long.SIZE; bits++) {
        for (long value : new long[] {-1L << bits, ~(-1L << bits)}) {
          BigDecimal each = BigDecimal.valueOf(value);
          Accumulator sum =
              AggregateFunctions.create(Aggregation.of("sum", List.of(NUMERIC), NUMERIC));
          sum.add(
              new Groups(new int[rows], rows, groups),
              List.of(ConstantVector.of(NUMERIC, each, rows)),
              Allocator.HEAP);
          assertThat(sum.result(0, 1, Allocator.HEAP).get(0))
              .isEqualTo(each.multiply(BigDecimal.valueOf(rows)));
        }
      }
    }
  }

  @Test
  void nonFiniteInputsCarryThrough() {
    assertThat(aggregate("sum", FLOAT64, 1.0, NEGATIVE_INFINITY)).isEqualTo(NEGATIVE_INFINITY);
    assertThat(aggregate("avg", FLOAT64, POSITIVE_INFINITY, NEGATIVE_INFINITY)).isEqualTo(NaN);
    assertThat(aggregate("min", FLOAT64, NEGATIVE_INFINITY, NaN, 1.0)).isEqualTo(NaN);
    assertThat(aggregate("max", FLOAT64, POSITIVE_INFINITY, NaN, 1.0)).isEqualTo(NaN);
    assertThat(aggregate("var_pop", FLOAT64, 1.0, POSITIVE_INFINITY)).isEqualTo(NaN);
  }

  @Test
  void aNumericAverageRoundsHalfAwayFromZero() {
    BigDecimal tiny = new BigDecimal("0.000000001");
    assertThat(aggregate("avg", NUMERIC, tiny, BigDecimal.ZERO)).isEqualTo(tiny);
    assertThat(aggregate("avg", NUMERIC, tiny.negate(), BigDecimal.ZERO)).isEqualTo(tiny.negate());
  }

  @Test
  void varianceSurvivesALargeMean() {
    assertThat(aggregate("var_samp", FLOAT64, 1e12 + 1, 1e12 + 2, 1e12 + 3)).isEqualTo(1.0);
  }

  @Test
  void aLimitBoundsWhatIsKept() {
    Type array = new ArrayType(INT64);
    Accumulator first =
        AggregateFunctions.create(
            new Aggregation("array_agg", List.of(INT64), 1, array, false, false, List.of(), 2));
    for (long batch = 0; batch < 100; batch++) {
      first.add(
          new Groups(new int[Batch.ROWS], Batch.ROWS, 1),
          List.of(ConstantVector.of(INT64, batch, Batch.ROWS)),
          Allocator.HEAP);
    }
    assertThat(first.result(0, 1, Allocator.HEAP).get(0)).isEqualTo(List.of(0L, 0L));
    assertThat(first.retainedBytes()).isLessThan(64L * Batch.ROWS);
  }

  @Test
  void aModifierThatAFunctionLacksIsRefused() {
    Aggregation call = new Aggregation("sum", List.of(INT64), 1, INT64, false, false, List.of(), 1);
    assertThatThrownBy(() -> AggregateFunctions.create(call))
        .hasMessage("Aggregate function SUM does not support LIMIT in arguments");
  }

  private static Object aggregate(String function, Type type, Object... values) {
    Aggregation call = Aggregation.of(function, List.of(type), type);
    Accumulator partial = AggregateFunctions.create(call);
    partial.add(
        new Groups(new int[values.length], values.length, 1),
        List.of(Vector.of(type, List.of(values))),
        Allocator.HEAP);
    Accumulator merged = AggregateFunctions.create(call);
    merged.merge(new Groups(new int[1], 1, 1), partial.state(0, 1, Allocator.HEAP), Allocator.HEAP);
    return merged.result(0, 1, Allocator.HEAP).get(0);
  }
}
