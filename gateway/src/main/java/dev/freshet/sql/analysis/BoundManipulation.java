package dev.freshet.sql.analysis;

import dev.freshet.sql.relation.Query;
import dev.freshet.storage.table.Entity;

/// A change to the rows of one table.
public sealed interface BoundManipulation extends BoundStatement {
  /// Adds `rows`, which has the types of all the table's columns, in order.
  record Insert(Entity.Table table, Query rows) implements BoundManipulation {}
}
