package dev.freshet.storage.vector;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/// NUMERIC values, as integers over ten to the `scale`, which is from 0 to 9.
///
/// A narrow vector has no `high`, and `low` holds the integers. A wide one has 128-bit
/// two's-complement integers in the two halves, and always has scale 9. Two batches of one column
/// may differ in both scale and width.
public record DecimalVector(
    int size, int scale, long[] low, long @Nullable [] high, boolean @Nullable [] nulls)
    implements FlatVector {
  public static DecimalVector narrow(
      int size, int scale, long[] values, boolean @Nullable [] nulls) {
    return new DecimalVector(size, scale, values, null, nulls);
  }

  public static DecimalVector wide(int size, long[] low, long[] high, boolean @Nullable [] nulls) {
    return new DecimalVector(size, Decimals.SCALE, low, high, nulls);
  }

  @Override
  public ScalarType type() {
    return ScalarType.NUMERIC;
  }

  /// The low half of a value as a wide vector would hold it.
  public long wideLow(int row) {
    return low[row] * Decimals.powerOfTen(Decimals.SCALE - scale);
  }

  /// The high half of a value as a wide vector would hold it.
  public long wideHigh(int row) {
    return high != null
        ? high[row]
        : Math.multiplyHigh(low[row], Decimals.powerOfTen(Decimals.SCALE - scale));
  }

  @Override
  public DecimalVector withNulls(boolean @Nullable [] nulls) {
    return new DecimalVector(size, scale, low, high, nulls);
  }

  @Override
  public DecimalVector head(int rows) {
    return new DecimalVector(rows, scale, low, high, nulls);
  }

  @Override
  public DecimalVector take(int[] rows, int count, Allocator allocator) {
    return new DecimalVector(
        count,
        scale,
        Gather.longs(low, rows, count, allocator),
        high == null ? null : Gather.longs(high, rows, count, allocator),
        Gather.nulls(nulls, rows, count, allocator));
  }

  @Override
  public BigDecimal value(int row) {
    return Decimals.normalize(
        high == null
            ? BigDecimal.valueOf(low[row], scale)
            : new BigDecimal(Decimals.toBigInteger(high[row], low[row]), scale));
  }

  @Override
  public int compareValues(int row, FlatVector other, int otherRow) {
    DecimalVector that = (DecimalVector) other;
    int order = Long.compare(wideHigh(row), that.wideHigh(otherRow));
    return order != 0 ? order : Long.compareUnsigned(wideLow(row), that.wideLow(otherRow));
  }

  @Override
  public long digest(int row) {
    return wideLow(row);
  }

  @Override
  public long retainedBytes() {
    return (high == null ? 8L : 16L) * low.length + Nulls.retainedBytes(nulls);
  }
}
