package dev.freshet.storage.vector;

import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import java.util.Arrays;

/// Builds a [LongVector].
public final class LongBuilder extends VectorBuilder {
  private final ScalarType type;
  private long[] values = {};

  public LongBuilder(ScalarType type) {
    this.type = type;
  }

  public void appendLong(long value) {
    int row = addRows(1);
    values[row] = value;
  }

  @Override
  public LongVector build() {
    return new LongVector(type, size(), values, nulls());
  }

  @Override
  void resize(int rows) {
    values = Arrays.copyOf(values, rows);
  }

  @Override
  void appendValue(Object value) {
    appendLong(Longs.unbox(value));
  }

  @Override
  void writeRows(int first, FlatVector source, int[] rows, int count) {
    long[] from = ((LongVector) source).values();
    for (int i = 0; i < count; i++) {
      values[first + i] = from[rows[i]];
    }
  }
}
