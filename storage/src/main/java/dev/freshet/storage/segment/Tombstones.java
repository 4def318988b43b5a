package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// What a scan leaves out of a table's copy. Without them, an old change would revive a deleted
/// row.
public final class Tombstones {
  private static final List<TableColumn> HIDDEN =
      List.of(HiddenColumns.SEQUENCE, HiddenColumns.TOMBSTONE_TIME);

  private Tombstones() {}

  /// Writes the tombstones of `source` into new files of `dataset`, for a table with the same key.
  ///
  /// @param columns the source's column for each of the layout's
  public static List<DataFile> copy(
      Segments segments,
      Entity.Table source,
      List<TableColumn> columns,
      DatasetName dataset,
      Layout layout) {
    List<TableColumn> wanted = Stream.concat(columns.stream(), HIDDEN.stream()).toList();
    var writer = new TableWriter(segments.store(), dataset, layout, HIDDEN);
    try {
      for (DataFile file : source.files()) {
        int[] live = file.liveTombstones(source.deleted(file)).toArray();
        for (int from = 0; from < live.length; from += Batch.ROWS) {
          int[] some = Arrays.copyOfRange(live, from, Math.min(from + Batch.ROWS, live.length));
          writer.append(segments.open(file).read(wanted, some, some.length));
        }
      }
      return writer.finish();
    } finally {
      writer.abort();
    }
  }
}
