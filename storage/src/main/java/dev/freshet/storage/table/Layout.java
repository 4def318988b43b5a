package dev.freshet.storage.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// All that a writer must know about a table.
///
/// @param clustering the ids of the columns that rows are sorted by within a partition
/// @param primaryKey the ids of the columns by which changes find their rows; empty for no key
/// @param nextColumnId above every id that the table has had, since old files still use those
public record Layout(
    List<TableColumn> columns,
    @Nullable Partitioning partitioning,
    List<Integer> clustering,
    List<Integer> primaryKey,
    int nextColumnId) {
  public Layout {
    columns = List.copyOf(columns);
    clustering = List.copyOf(clustering);
    primaryKey = List.copyOf(primaryKey);
    for (TableColumn column : columns) {
      nextColumnId = Math.max(nextColumnId, column.id() + 1);
    }
  }

  public Layout(
      List<TableColumn> columns, @Nullable Partitioning partitioning, List<Integer> clustering) {
    this(columns, partitioning, clustering, List.of(), 0);
  }

  public Optional<TableColumn> column(int id) {
    return columns.stream().filter(column -> column.id() == id).findFirst();
  }

  /// With one more column at the end, under a new id.
  public Layout plusColumn(Field field) {
    List<TableColumn> all = new ArrayList<>(columns);
    all.add(new TableColumn(nextColumnId, field));
    return withColumns(all);
  }

  public Layout withColumns(List<TableColumn> all) {
    return new Layout(all, partitioning, clustering, primaryKey, nextColumnId);
  }

  public Layout withPartitioning(@Nullable Partitioning by) {
    return new Layout(columns, by, clustering, primaryKey, nextColumnId);
  }

  public Layout withClustering(List<Integer> ids) {
    return new Layout(columns, partitioning, ids, primaryKey, nextColumnId);
  }

  public Layout withPrimaryKey(List<Integer> ids) {
    return new Layout(columns, partitioning, clustering, ids, nextColumnId);
  }
}
