package dev.freshet.storage.change;

import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/// One step of a [ChangeRequest].
public sealed interface TableWrite {
  String table();

  /// The table that a step with this name writes to.
  static Entity.Table target(Dataset dataset, String table) {
    TableName name = dataset.name().table(table);
    return switch (dataset.find(table).orElse(null)) {
      case Entity.Table bare when bare.layout().columns().isEmpty() ->
          throw FreshetException.invalid("Table " + name + " does not have a schema");
      case Entity.Table found -> found.writable();
      case Entity.View _ -> throw FreshetException.invalid("Cannot write rows to the view " + name);
      case null -> throw new FreshetException(Reason.NOT_FOUND, "Not found: Table " + name);
    };
  }

  /// Removes every row and tombstone.
  record Truncate(String table) implements TableWrite {}

  /// Rows to insert, upsert or delete.
  ///
  /// @param layout the table's, as the sender last saw it
  /// @param values the layout's columns, with defaults filled in; NULL where a row has no value
  /// @param partition the id after the `$` of a table's name
  record Rows(String table, Layout layout, Batch values, Marks marks, @Nullable String partition)
      implements TableWrite {
    public Rows take(int[] rows) {
      return new Rows(
          table,
          layout,
          values.take(rows, rows.length, Allocator.HEAP),
          new Marks(marks.batch().take(rows, rows.length, Allocator.HEAP)),
          partition);
    }
  }
}
