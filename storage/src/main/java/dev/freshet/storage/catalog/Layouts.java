package dev.freshet.storage.catalog;

import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Which layouts a table may have, and which files it can take.
final class Layouts {
  private Layouts() {}

  static void check(Layout layout) {
    Names.checkColumns(layout.columns());
    List<Integer> used = new ArrayList<>(layout.clustering());
    used.addAll(layout.primaryKey());
    Partitioning partitioning = layout.partitioning();
    if (partitioning != null && !partitioning.byIngestionTime()) {
      used.add(partitioning.columnId());
    }
    if (used.stream().anyMatch(id -> layout.column(id).isEmpty())) {
      throw new IllegalArgumentException("A layout names a column that it lacks: " + layout);
    }
  }

  /// `layout` as the table's next. While the table has files, no id may come back into use.
  static Layout succeeding(Entity.Table table, Layout layout) {
    check(layout);
    Layout old = table.layout();
    for (TableColumn column : layout.columns()) {
      if (column.id() < old.nextColumnId()
          && old.column(column.id()).isEmpty()
          && !table.files().isEmpty()) {
        throw new Conflict("Column " + column.name() + " was dropped from " + table.name());
      }
    }
    return new Layout(
        layout.columns(),
        layout.partitioning(),
        layout.clustering(),
        layout.primaryKey(),
        Math.max(old.nextColumnId(), layout.nextColumnId()));
  }

  /// A write under way survives when columns are added, dropped or renamed, and a change of
  /// partitioning or clustering.
  static void requireFit(Layout written, Entity.Table table) {
    Layout current = table.layout();
    if (written.equals(current)) {
      return;
    }
    boolean sameKey =
        written.primaryKey().isEmpty() || written.primaryKey().equals(current.primaryKey());
    if (!sameKey
        || (byIngestionTime(current) && !byIngestionTime(written))
        || !current.columns().stream().allMatch(column -> fits(written, column))) {
      throw new Conflict("The schema of " + table.name() + " was changed during the write");
    }
  }

  private static boolean fits(Layout written, TableColumn column) {
    Optional<TableColumn> was = written.column(column.id());
    if (was.isEmpty()) {
      return !column.field().required();
    }
    return was.get().type().equals(column.type())
        && (was.get().field().required() || !column.field().required());
  }

  private static boolean byIngestionTime(Layout layout) {
    return layout.partitioning() != null && layout.partitioning().byIngestionTime();
  }
}
