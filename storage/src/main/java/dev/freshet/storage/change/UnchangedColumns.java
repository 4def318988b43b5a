package dev.freshet.storage.change;

import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Fills in the columns that changes leave unchanged, from the rows that they replace.
final class UnchangedColumns {
  private UnchangedColumns() {}

  /// The `wanted` rows of `values`, whole.
  static Batch fill(
      List<TableColumn> columns, Batch values, Marks marks, Resolution resolution, int[] wanted) {
    if (IntStream.of(wanted).noneMatch(marks::hasUnchanged)) {
      return values.take(wanted, wanted.length, Allocator.HEAP);
    }
    List<Vector> filled = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      long[] sources = sources(marks, resolution, column, wanted);
      long[] addresses = Arrays.stream(sources).filter(it -> it > 0).sorted().toArray();
      VectorBuilder all = VectorBuilder.of(columns.get(column).type());
      all.appendAll(values.column(column));
      all.appendAll(resolution.index().read(List.of(columns.get(column)), addresses).column(0));
      int[] rows = new int[wanted.length];
      Arrays.setAll(
          rows,
          i ->
              sources[i] < 0
                  ? (int) ~sources[i]
                  : values.size() + Arrays.binarySearch(addresses, sources[i]));
      filled.add(all.build().take(rows, rows.length, Allocator.HEAP));
    }
    return new Batch(wanted.length, filled);
  }

  /// Where each wanted row's value is: at a stored row's address, or in new row `~source`.
  private static long[] sources(Marks marks, Resolution resolution, int column, int[] wanted) {
    long[] sources = new long[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      long source = ~wanted[i];
      while (source < 0 && marks.isUnchanged((int) ~source, column)) {
        source = resolution.origin((int) ~source);
      }
      sources[i] = source;
    }
    return sources;
  }
}
