package dev.freshet.sql.analysis;

import dev.freshet.sql.relation.Query;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import org.jspecify.annotations.Nullable;

/// A statement with its names and types settled, ready to be planned and carried out.
public sealed interface BoundStatement {
  /// What CREATE does when the name is taken.
  enum IfExists {
    FAIL,
    SKIP,
    REPLACE
  }

  record Select(Query query) implements BoundStatement {}

  /// The plan of a statement, in place of its effect.
  record Explain(BoundStatement statement) implements BoundStatement {}

  /// The plan of a query and what each stage did, in place of its rows.
  record ExplainAnalyze(Query query) implements BoundStatement {}

  /// Adds `rows`, which has the types of all the table's columns, in order.
  record Insert(Entity.Table table, Query rows) implements BoundStatement {}

  record CreateDataset(DatasetName name, Metadata metadata, IfExists ifExists)
      implements BoundStatement {}

  /// Makes a table, and fills it from `rows`, which has the types of the layout's columns.
  record CreateTable(
      TableName name, Layout layout, Metadata metadata, IfExists ifExists, @Nullable Query rows)
      implements BoundStatement {}

  record CreateView(Entity.View view, IfExists ifExists) implements BoundStatement {}

  record DropDataset(DatasetName name, boolean ifExists, boolean cascade)
      implements BoundStatement {}

  record DropTable(TableName name, boolean ifExists) implements BoundStatement {}

  record DropView(TableName name, boolean ifExists) implements BoundStatement {}
}
