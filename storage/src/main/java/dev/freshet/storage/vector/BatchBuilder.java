package dev.freshet.storage.vector;

import dev.freshet.storage.type.Type;
import java.util.List;

/// Collects copies of rows into one batch.
public final class BatchBuilder {
  private final List<VectorBuilder> columns;
  private int size;

  public BatchBuilder(List<Type> types) {
    columns = types.stream().map(VectorBuilder::of).toList();
  }

  public int size() {
    return size;
  }

  public void appendAll(Batch batch) {
    size = VectorBuilder.checkedSize((long) size + batch.size());
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendAll(batch.column(i));
    }
  }

  public void appendRows(Batch batch, int[] rows, int count) {
    size = VectorBuilder.checkedSize((long) size + count);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendRows(batch.column(i), rows, count);
    }
  }

  /// Makes room for this many more rows at once, where their number is known.
  public void reserve(long rows) {
    columns.forEach(column -> column.reserve(rows));
  }

  /// The rows so far, in flat vectors. See [VectorBuilder#build].
  public Batch build() {
    return new Batch(size, columns.stream().<Vector>map(VectorBuilder::build).toList());
  }

  public long retainedBytes() {
    return build().retainedBytes();
  }
}
