package dev.freshet.storage.vector;

import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Some rows, as vectors of one size. It may have rows and no columns.
public record Batch(int size, List<Vector> columns) implements Columns {
  /// The rows that operators aim to pass at once: their arrays should fit a core's own cache.
  public static final int ROWS = 4096;

  public static final Batch EMPTY = new Batch(0, List.of());

  public Batch {
    columns = List.copyOf(columns);
  }

  /// A batch of boxed rows.
  public static Batch of(List<Type> types, List<? extends List<? extends @Nullable Object>> rows) {
    List<VectorBuilder> builders = types.stream().map(VectorBuilder::of).toList();
    for (List<? extends @Nullable Object> row : rows) {
      for (int column = 0; column < builders.size(); column++) {
        builders.get(column).append(row.get(column));
      }
    }
    return new Batch(rows.size(), builders.stream().<Vector>map(VectorBuilder::build).toList());
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  @Override
  public Vector column(int index, Selection rows, Allocator allocator) {
    return columns.get(index).take(rows, allocator);
  }

  public List<Vector> columns(List<Integer> indexes) {
    List<Vector> chosen = new ArrayList<>(indexes.size());
    for (int index : indexes) {
      chosen.add(columns.get(index));
    }
    return chosen;
  }

  public List<Type> types() {
    return columns.stream().map(Vector::type).toList();
  }

  /// One row, boxed.
  public List<@Nullable Object> row(int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      values.add(column.get(row));
    }
    return values;
  }

  public Batch take(int[] rows, int count, Allocator allocator) {
    List<Vector> taken = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      taken.add(column.take(rows, count, allocator));
    }
    return new Batch(count, taken);
  }

  /// The rows from `from` up to `to`.
  public Batch slice(int from, int to, Allocator allocator) {
    if (from == 0 && to == size) {
      return this;
    }
    int[] rows = allocator.ints(to - from);
    for (int i = 0; i < to - from; i++) {
      rows[i] = from + i;
    }
    return take(rows, to - from, allocator);
  }

  /// The same rows in arrays of their own.
  public Batch copy() {
    return new Batch(size, columns.stream().<Vector>map(Vector::copy).toList());
  }

  public long retainedBytes() {
    return columns.stream().mapToLong(Vector::retainedBytes).sum();
  }
}
