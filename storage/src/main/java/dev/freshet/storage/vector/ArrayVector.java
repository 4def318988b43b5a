package dev.freshet.storage.vector;

import dev.freshet.storage.type.ArrayType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// ARRAY values, each a range of `elements`. Ranges may overlap, leave gaps and be in any order.
public record ArrayVector(
    ArrayType type,
    int size,
    FlatVector elements,
    int[] starts,
    int[] ends,
    boolean @Nullable [] nulls)
    implements FlatVector {
  public int length(int row) {
    return ends[row] - starts[row];
  }

  @Override
  public ArrayVector withNulls(boolean @Nullable [] nulls) {
    return new ArrayVector(type, size, elements, starts, ends, nulls);
  }

  @Override
  public ArrayVector head(int rows) {
    return new ArrayVector(type, rows, elements, starts, ends, nulls);
  }

  @Override
  public ArrayVector take(int[] rows, int count, Allocator allocator) {
    return new ArrayVector(
        type,
        count,
        elements,
        Gather.ints(starts, rows, count, allocator),
        Gather.ints(ends, rows, count, allocator),
        Gather.nulls(nulls, rows, count, allocator));
  }

  @Override
  public List<@Nullable Object> value(int row) {
    List<@Nullable Object> values = new ArrayList<>(length(row));
    for (int element = starts[row]; element < ends[row]; element++) {
      values.add(elements.get(element));
    }
    return values;
  }

  @Override
  public int compareValues(int row, FlatVector other, int otherRow) {
    ArrayVector that = (ArrayVector) other;
    int shared = Math.min(length(row), that.length(otherRow));
    for (int i = 0; i < shared; i++) {
      int order = elements.compare(starts[row] + i, that.elements, that.starts[otherRow] + i);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(length(row), that.length(otherRow));
  }

  @Override
  public long digest(int row) {
    long digest = length(row);
    for (int element = starts[row]; element < ends[row]; element++) {
      digest = Hashes.add(digest, elements, element);
    }
    return digest;
  }

  @Override
  public long retainedBytes() {
    return elements.retainedBytes() + 8L * starts.length + Nulls.retainedBytes(nulls);
  }
}
