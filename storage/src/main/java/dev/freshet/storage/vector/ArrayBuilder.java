package dev.freshet.storage.vector;

import dev.freshet.storage.type.ArrayType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;

/// Builds an [ArrayVector] whose values lie end to end.
public final class ArrayBuilder extends VectorBuilder {
  private final ArrayType type;
  private final VectorBuilder elements;
  private int[] starts = {};
  private int[] ends = {};

  public ArrayBuilder(ArrayType type) {
    this.type = type;
    this.elements = VectorBuilder.of(type.element());
  }

  /// Where the next array's elements go, before [#endArray].
  public VectorBuilder elements() {
    return elements;
  }

  /// Appends an array of the elements added since the last one.
  public void endArray() {
    bound(addRows(1), elements.size());
  }

  @Override
  public ArrayVector build() {
    return new ArrayVector(type, size(), elements.build(), starts, ends, nulls());
  }

  @Override
  void resize(int rows) {
    starts = Arrays.copyOf(starts, rows);
    ends = Arrays.copyOf(ends, rows);
  }

  @Override
  void appendValue(Object value) {
    ((List<?>) value).forEach(elements::append);
    endArray();
  }

  @Override
  void writeRows(int first, FlatVector source, int[] rows, int count) {
    ArrayVector from = (ArrayVector) source;
    IntArrayList wanted = new IntArrayList();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int length = from.isNull(row) ? 0 : from.length(row);
      int end = checkedSize((long) elements.size() + wanted.size() + length);
      for (int element = 0; element < length; element++) {
        wanted.add(from.starts()[row] + element);
      }
      bound(first + i, end);
    }
    elements.appendRows(from.elements(), wanted.elements(), wanted.size());
  }

  @Override
  void writeFiller(int row) {
    bound(row, elements.size());
  }

  private void bound(int row, int end) {
    starts[row] = row == 0 ? 0 : ends[row - 1];
    ends[row] = end;
  }
}
