package dev.freshet.storage.vector;

import dev.freshet.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// STRUCT values, a vector a field. Under a NULL struct the fields' slots mean nothing.
public record StructVector(
    StructType type, int size, List<FlatVector> fields, boolean @Nullable [] nulls)
    implements FlatVector {
  /// One field, which is NULL wherever the struct is.
  public FlatVector field(int index, Allocator allocator) {
    FlatVector field = fields.get(index);
    return field.withNulls(Nulls.union(nulls, field.nulls(), size, allocator));
  }

  @Override
  public StructVector withNulls(boolean @Nullable [] nulls) {
    return new StructVector(type, size, fields, nulls);
  }

  @Override
  public StructVector head(int rows) {
    return new StructVector(
        type, rows, fields.stream().map(field -> field.head(rows)).toList(), nulls);
  }

  @Override
  public StructVector take(int[] rows, int count, Allocator allocator) {
    return new StructVector(
        type,
        count,
        fields.stream().map(field -> field.take(rows, count, allocator)).toList(),
        Gather.nulls(nulls, rows, count, allocator));
  }

  @Override
  public List<@Nullable Object> value(int row) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (FlatVector field : fields) {
      values.add(field.get(row));
    }
    return values;
  }

  @Override
  public int compareValues(int row, FlatVector other, int otherRow) {
    StructVector that = (StructVector) other;
    int order = 0;
    for (int i = 0; order == 0 && i < fields.size(); i++) {
      order = fields.get(i).compare(row, that.fields.get(i), otherRow);
    }
    return order;
  }

  @Override
  public long digest(int row) {
    long digest = 0;
    for (FlatVector field : fields) {
      digest = Hashes.add(digest, field, row);
    }
    return digest;
  }

  @Override
  public long retainedBytes() {
    return fields.stream().mapToLong(Vector::retainedBytes).sum() + Nulls.retainedBytes(nulls);
  }
}
