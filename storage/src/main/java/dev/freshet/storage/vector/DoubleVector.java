package dev.freshet.storage.vector;

import dev.freshet.storage.type.ScalarType;
import org.jspecify.annotations.Nullable;

/// FLOAT64 values.
public record DoubleVector(int size, double[] values, boolean @Nullable [] nulls)
    implements FlatVector {
  @Override
  public ScalarType type() {
    return ScalarType.FLOAT64;
  }

  @Override
  public DoubleVector withNulls(boolean @Nullable [] nulls) {
    return new DoubleVector(size, values, nulls);
  }

  @Override
  public DoubleVector head(int rows) {
    return new DoubleVector(rows, values, nulls);
  }

  @Override
  public DoubleVector take(int[] rows, int count, Allocator allocator) {
    double[] taken = allocator.doubles(count);
    for (int i = 0; i < count; i++) {
      taken[i] = values[rows[i]];
    }
    return new DoubleVector(count, taken, Gather.nulls(nulls, rows, count, allocator));
  }

  @Override
  public Object value(int row) {
    return values[row];
  }

  @Override
  public int compareValues(int row, FlatVector other, int otherRow) {
    return Long.compare(digest(row), other.digest(otherRow));
  }

  /// A long that orders as the value does.
  @Override
  public long digest(int row) {
    double value = values[row];
    long bits = Double.doubleToRawLongBits(value + 0.0); // Adding zero turns -0.0 into 0.0.
    return Double.isNaN(value) ? Long.MIN_VALUE : bits ^ ((bits >> 63) >>> 1);
  }

  @Override
  public long retainedBytes() {
    return 8L * values.length + Nulls.retainedBytes(nulls);
  }
}
