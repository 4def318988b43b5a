package dev.freshet.storage.vector;

import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import org.jspecify.annotations.Nullable;

/// BOOL, INT64 and the dates and times, each as [ScalarType] describes.
public record LongVector(ScalarType type, int size, long[] values, boolean @Nullable [] nulls)
    implements FlatVector {
  @Override
  public LongVector withNulls(boolean @Nullable [] nulls) {
    return new LongVector(type, size, values, nulls);
  }

  @Override
  public LongVector head(int rows) {
    return new LongVector(type, rows, values, nulls);
  }

  @Override
  public LongVector take(int[] rows, int count, Allocator allocator) {
    return new LongVector(
        type,
        count,
        Gather.longs(values, rows, count, allocator),
        Gather.nulls(nulls, rows, count, allocator));
  }

  @Override
  public Object value(int row) {
    return Longs.box(type, values[row]);
  }

  @Override
  public int compareValues(int row, FlatVector other, int otherRow) {
    return Long.compare(values[row], ((LongVector) other).values[otherRow]);
  }

  @Override
  public long digest(int row) {
    return values[row];
  }

  @Override
  public long retainedBytes() {
    return 8L * values.length + Nulls.retainedBytes(nulls);
  }
}
