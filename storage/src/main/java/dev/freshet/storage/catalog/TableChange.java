package dev.freshet.storage.catalog;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Positions;
import java.util.List;
import java.util.Map;

/// What one step of a commit did to a table.
public sealed interface TableChange {
  String tableId();

  /// Files came, and then positions went.
  ///
  /// @param deleted the newly deleted positions, which may be in the added files too
  /// @param removed the files that this left empty, and which left the table
  /// @param moved whether rows only changed place, so that every query gives what it gave before
  record Rows(
      String tableId,
      List<DataFile> added,
      Map<DataFile, Positions> deleted,
      List<DataFile> removed,
      boolean moved)
      implements TableChange {}

  /// The table was created, truncated or dropped: what was known of its rows no longer holds.
  record Reset(String tableId) implements TableChange {}

  /// Its layout, name or options changed, and no row.
  record Altered(String tableId) implements TableChange {}
}
