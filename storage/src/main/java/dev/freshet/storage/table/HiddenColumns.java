package dev.freshet.storage.table;

import dev.freshet.storage.type.ScalarType;
import java.util.List;

/// Columns that no schema shows. Their ids are negative, and a file that lacks one reads it as
/// NULL.
public final class HiddenColumns {
  /// The sequence number of the change that wrote the row, in a form that compares bytewise.
  public static final TableColumn SEQUENCE =
      column(-1, "_CHANGE_SEQUENCE_NUMBER", ScalarType.BYTES);

  /// The start of the row's partition, in a table that is partitioned by ingestion time.
  public static final TableColumn INGESTION_TIME =
      column(Partitioning.INGESTION_TIME, "_PARTITIONTIME", ScalarType.TIMESTAMP);

  /// When the row's key was deleted. A row that has this is a tombstone, which no scan gives.
  public static final TableColumn TOMBSTONE_TIME =
      column(-3, "_TOMBSTONE_TIME", ScalarType.TIMESTAMP);

  /// The row's [RowAddress] among its table's files. A scan computes it; it is never stored.
  public static final TableColumn ADDRESS = column(-4, "_ROW_ADDRESS", ScalarType.INT64);

  public static final List<TableColumn> STORED = List.of(SEQUENCE, INGESTION_TIME, TOMBSTONE_TIME);

  private HiddenColumns() {}

  public static boolean isHidden(TableColumn column) {
    return column.id() < 0;
  }

  private static TableColumn column(int id, String name, ScalarType type) {
    return new TableColumn(id, Field.of(name, type));
  }
}
