package dev.freshet.storage.vector;

import java.util.Arrays;

/// Builds a [DoubleVector].
public final class DoubleBuilder extends VectorBuilder {
  private double[] values = {};

  public void appendDouble(double value) {
    int row = addRows(1);
    values[row] = value;
  }

  @Override
  public DoubleVector build() {
    return new DoubleVector(size(), values, nulls());
  }

  @Override
  void resize(int rows) {
    values = Arrays.copyOf(values, rows);
  }

  @Override
  void appendValue(Object value) {
    appendDouble((Double) value);
  }

  @Override
  void writeRows(int first, FlatVector source, int[] rows, int count) {
    double[] from = ((DoubleVector) source).values();
    for (int i = 0; i < count; i++) {
      values[first + i] = from[rows[i]];
    }
  }
}
