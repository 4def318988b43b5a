package dev.freshet.storage.segment;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Writes and reads whole tables as boxed rows.
final class Tables {
  static final DatasetName DATASET = new DatasetName("local", "shop");

  private Tables() {}

  /// Columns whose ids are 10, 11 and so on, so that an id is never taken for a position.
  static List<TableColumn> columns(Type... types) {
    return IntStream.range(0, types.length)
        .mapToObj(i -> new TableColumn(10 + i, Field.of("c" + i, types[i])))
        .toList();
  }

  static Layout plain(Type... types) {
    return new Layout(columns(types), null, List.of());
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static List<DataFile> write(BlobStore store, Layout layout, List<List<Object>> rows) {
    TableWriter writer = new TableWriter(store, DATASET, layout);
    List<Type> types = layout.columns().stream().map(TableColumn::type).toList();
    for (int from = 0; from < rows.size(); from += 3000) {
      writer.append(Batch.of(types, rows.subList(from, Math.min(from + 3000, rows.size()))));
    }
    return writer.finish();
  }

  static List<List<Object>> read(Segment segment, List<TableColumn> columns) {
    return IntStream.range(0, segment.rangeCount())
        .mapToObj(range -> read(segment, range, columns))
        .flatMap(List::stream)
        .toList();
  }

  static List<List<Object>> read(Segment segment, int range, List<TableColumn> columns) {
    List<ChunkReader> readers = columns.stream().map(c -> segment.reader(range, c)).toList();
    List<List<Object>> rows = new ArrayList<>();
    while (rows.size() < segment.rows(range)) {
      Selection window = Selection.all(Math.min(Batch.ROWS, segment.rows(range) - rows.size()));
      Batch batch =
          new Batch(
              window.size(),
              readers.stream()
                  .map(r -> r.read(segment.firstRow(range) + rows.size(), window, Allocator.HEAP))
                  .toList());
      IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)));
    }
    return rows;
  }

  static List<Object> boxed(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }
}
