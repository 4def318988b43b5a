package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/// One range of a table's file, seen through the file's mask.
///
/// @param partition its id as the table is partitioned now: empty if it is not, and
///   [Partitions#OUT_OF_RANGE] if the file was written under other partitioning
/// @param misplaced whether its rows have yet to be moved to the table's partitions
public record LiveRange(
    DataFile file,
    Segment segment,
    int range,
    Positions deleted,
    String partition,
    boolean misplaced) {

  /// Visits every range, in the order of the files, even one that has no live row.
  public static void forEach(Segments segments, Entity.Table table, Consumer<LiveRange> action) {
    segments.prepare(table.files(), List.of());
    Partitioning partitioning = table.layout().partitioning();
    for (DataFile file : table.files()) {
      Segment segment = segments.open(file);
      Positions deleted = table.deleted(file);
      boolean misplaced = partitioning != null && !partitioning.equals(segment.partitioning());
      String ofAll = misplaced ? Partitions.OUT_OF_RANGE : partitioning == null ? "" : null;
      for (int range = 0; range < segment.rangeCount(); range++) {
        String partition = Objects.requireNonNullElse(ofAll, segment.partition(range));
        action.accept(new LiveRange(file, segment, range, deleted, partition, misplaced));
      }
    }
  }

  public int firstRow() {
    return segment.firstRow(range);
  }

  public int endRow() {
    return segment.firstRow(range + 1);
  }

  public int liveRows() {
    return segment.rows(range) - deleted.count(firstRow(), endRow());
  }

  public long logicalBytes(Collection<TableColumn> columns) {
    return segment.logicalBytes(range, columns, liveRows());
  }
}
