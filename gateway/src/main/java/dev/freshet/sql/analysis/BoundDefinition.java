package dev.freshet.sql.analysis;

import dev.freshet.sql.relation.Query;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import org.jspecify.annotations.Nullable;

/// A CREATE or DROP of a dataset, a table or a view.
public sealed interface BoundDefinition extends BoundStatement {
  /// What CREATE does when the name is taken.
  enum IfExists {
    FAIL,
    SKIP,
    REPLACE
  }

  record CreateDataset(DatasetName name, Metadata metadata, IfExists ifExists)
      implements BoundDefinition {}

  /// Makes a table, and fills it from `rows`, which has the types of the layout's columns.
  record CreateTable(
      TableName name, Layout layout, Metadata metadata, IfExists ifExists, @Nullable Query rows)
      implements BoundDefinition {}

  record CreateView(Entity.View view, IfExists ifExists) implements BoundDefinition {}

  record DropDataset(DatasetName name, boolean ifExists, boolean cascade)
      implements BoundDefinition {}

  record DropTable(TableName name, boolean ifExists) implements BoundDefinition {}

  record DropView(TableName name, boolean ifExists) implements BoundDefinition {}
}
