package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.FewGroups;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DecimalBuilder;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongBuilder;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// SUM and AVG of INT64 and NUMERIC, exact whatever the order of the rows.
///
/// A group's sum is a long, at the greatest scale seen so far, plus whatever that long could not
/// hold, in [WideSums]. An INT64 is a NUMERIC of scale 0.
final class ExactSum extends ValueAccumulator {
  /// The sum, its [WideSums#carry], and the number of values.
  private static final StructType STATE =
      StructType.anonymous(List.of(ScalarType.NUMERIC, ScalarType.INT64, ScalarType.INT64));

  private final Type resultType;
  private final boolean average;
  private final WideSums excess = new WideSums();
  private int scale;

  /// Each group's sum, then its count, so that a row touches one cache line.
  private long[] cells = {};

  ExactSum(Type resultType, boolean average) {
    this.resultType = resultType;
    this.average = average;
  }

  @Override
  void addValues(Groups groups, FlatVector values, Allocator allocator) {
    DecimalVector decimals =
        values instanceof LongVector longs
            ? DecimalVector.narrow(longs.size(), 0, longs.values(), null)
            : (DecimalVector) values;
    prepare(groups, decimals);
    if (decimals.high() != null || !addBatchTotals(groups, decimals)) {
      addRows(groups, decimals, 1);
    }
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    List<FlatVector> parts = ((StructVector) state.flatten(allocator)).fields();
    DecimalVector sums = (DecimalVector) parts.get(0);
    long[] carries = ((LongVector) parts.get(1)).values();
    long[] counts = ((LongVector) parts.get(2)).values();
    prepare(groups, sums);
    addRows(groups, sums, 0);
    int[] ids = groups.ids();
    for (int row = 0; row < groups.rows(); row++) {
      cells[2 * ids[row] + 1] += counts[row];
      if (carries[row] != 0) {
        excess.addCarry(ids[row], carries[row]);
      }
    }
  }

  @Override
  public boolean hasStateOf(Accumulator other) {
    return other instanceof ExactSum;
  }

  private void prepare(Groups groups, DecimalVector values) {
    reserve(groups.count());
    if (values.scale() > scale) {
      int oldScale = scale;
      scale = values.scale();
      for (int group = 0; group < cells.length / 2; group++) {
        long sum = cells[2 * group];
        cells[2 * group] = 0;
        addScaled(group, sum, oldScale);
      }
    }
  }

  /// Totals the batch in plain longs first. Declines if groups are many or a total might overflow.
  private boolean addBatchTotals(Groups groups, DecimalVector decimals) {
    long[] values = decimals.low();
    int rows = groups.rows();
    if (groups.count() == 1 && sumFits(values, rows)) {
      addScaled(0, sum(values, rows), decimals.scale());
      cells[1] += rows;
      return true;
    }
    FewGroups few = groups.few();
    if (few == null || !sumFits(values, rows)) {
      return false;
    }
    long[] sums = few.sums(values);
    for (int group = 0; group < groups.count(); group++) {
      addScaled(group, sums[group], decimals.scale());
      cells[2 * group + 1] += few.size(group);
    }
    return true;
  }

  private static boolean sumFits(long[] values, int rows) {
    int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows);
    return Long.numberOfLeadingZeros(magnitudes(values, rows)) > countBits;
  }

  /// Has as many significant bits as the largest of the values.
  private static long magnitudes(long[] values, int rows) {
    long bits = 0;
    for (int row = 0; row < rows; row++) {
      bits |= values[row] ^ (values[row] >> 63);
    }
    return bits;
  }

  private static long sum(long[] values, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += values[row];
    }
    return sum;
  }

  private void addRows(Groups groups, DecimalVector values, int countEach) {
    int[] ids = groups.ids();
    long[] low = values.low();
    long[] high = values.high();
    if (high == null && values.scale() == scale) {
      for (int row = 0; row < groups.rows(); row++) {
        addUnscaled(ids[row], low[row]);
        cells[2 * ids[row] + 1] += countEach;
      }
      return;
    }
    for (int row = 0; row < groups.rows(); row++) {
      if (high == null || high[row] == low[row] >> 63) {
        addScaled(ids[row], low[row], values.scale());
      } else {
        excess.addWide(ids[row], high[row], low[row]);
      }
      cells[2 * ids[row] + 1] += countEach;
    }
  }

  private void addScaled(int group, long value, int valueScale) {
    long factor = Decimals.powerOfTen(scale - valueScale);
    if (productFits(value, factor)) {
      addUnscaled(group, value * factor);
    } else {
      excess.addNarrow(group, value, valueScale);
    }
  }

  private void addUnscaled(int group, long value) {
    long before = cells[2 * group];
    long after = before + value;
    if (((before ^ after) & (value ^ after)) < 0) {
      excess.addNarrow(group, before, scale);
      after = value;
    }
    cells[2 * group] = after;
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    reserve(to);
    int size = to - from;
    long[] sums = column(0, from, to, allocator);
    long[] carries = allocator.longs(size);
    DecimalVector decimals;
    if (excess.isUnused()) {
      Arrays.fill(carries, 0, size, 0);
      decimals = DecimalVector.narrow(size, scale, sums, null);
    } else {
      long[] highs = allocator.longs(size);
      for (int i = 0; i < size; i++) {
        int group = from + i;
        excess.addNarrow(group, sums[i], scale); // The total stays the same, now all in one place.
        cells[2 * group] = 0;
        sums[i] = excess.low(group);
        highs[i] = excess.high(group);
        carries[i] = excess.carry(group);
      }
      decimals = DecimalVector.wide(size, sums, highs, null);
    }
    List<FlatVector> parts =
        List.of(
            decimals,
            new LongVector(ScalarType.INT64, size, carries, null),
            new LongVector(ScalarType.INT64, size, column(1, from, to, allocator), null));
    return new StructVector(STATE, size, parts, null);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    reserve(to);
    if (!average && excess.isUnused() && (resultType == ScalarType.NUMERIC || scale == 0)) {
      long[] sums = column(0, from, to, allocator);
      boolean[] nulls = emptyGroups(from, to, allocator);
      return resultType == ScalarType.NUMERIC
          ? DecimalVector.narrow(to - from, scale, sums, nulls)
          : new LongVector(ScalarType.INT64, to - from, sums, nulls);
    }
    VectorBuilder results = VectorBuilder.of(resultType);
    results.reserve(to - from);
    for (int group = from; group < to; group++) {
      long count = cells[2 * group + 1];
      if (count == 0) {
        results.appendNull();
      } else if (results instanceof DoubleBuilder doubles) {
        boolean isLong = scale == 0 && excess.isZero(group);
        doubles.appendDouble((isLong ? cells[2 * group] : total(group).doubleValue()) / count);
      } else if (results instanceof LongBuilder longs) {
        longs.appendLong(toInt64(total(group)));
      } else {
        appendQuotient((DecimalBuilder) results, group, average ? count : 1);
      }
    }
    return results.build();
  }

  private void appendQuotient(DecimalBuilder results, int group, long divisor) {
    long sum = cells[2 * group];
    long factor = Decimals.powerOfTen(Decimals.SCALE - scale);
    if (excess.isZero(group) && productFits(sum, factor)) {
      long quotient = sum * factor / divisor;
      long remainder = sum * factor - quotient * divisor;
      long rounding = 2 * Math.abs(remainder) >= divisor ? Long.signum(remainder) : 0;
      results.appendDecimal(quotient + rounding, Decimals.SCALE);
    } else {
      results.append(
          total(group).divide(BigDecimal.valueOf(divisor), Decimals.SCALE, RoundingMode.HALF_UP));
    }
  }

  private BigDecimal total(int group) {
    return excess.value(group).add(BigDecimal.valueOf(cells[2 * group], scale));
  }

  private static long toInt64(BigDecimal total) {
    BigInteger whole = total.toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw FreshetException.invalidQuery("int64 overflow: SUM is " + whole);
    }
    return whole.longValue();
  }

  private long[] column(int offset, int from, int to, Allocator allocator) {
    long[] values = allocator.longs(to - from);
    for (int group = from; group < to; group++) {
      values[group - from] = cells[2 * group + offset];
    }
    return values;
  }

  private boolean @Nullable [] emptyGroups(int from, int to, Allocator allocator) {
    boolean[] empty = allocator.booleans(to - from);
    boolean any = false;
    for (int group = from; group < to; group++) {
      empty[group - from] = cells[2 * group + 1] == 0;
      any |= empty[group - from];
    }
    return any ? empty : null;
  }

  @Override
  public long retainedBytes() {
    return 8L * cells.length + excess.retainedBytes();
  }

  private void reserve(int groups) {
    cells = LongArrays.grow(cells, 2 * groups);
  }

  private static boolean productFits(long value, long factor) {
    return Math.multiplyHigh(value, factor) == (value * factor) >> 63;
  }
}
