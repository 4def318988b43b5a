package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Step;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.storage.table.Entity;
import org.jspecify.annotations.Nullable;

/// A change to the rows of one table.
public sealed interface BoundManipulation extends BoundStatement {
  Entity.Table table();

  /// An INSERT, an UPDATE, a DELETE or a MERGE.
  ///
  /// @param query the input of `step`
  /// @param mustStayAbsent rows that it would have to know of, if another write added them
  record Write(
      String statementType,
      Entity.Table table,
      Query query,
      Step.Write step,
      Relation.@Nullable Filter mustStayAbsent)
      implements BoundManipulation {}

  record Truncate(Entity.Table table) implements BoundManipulation {
    @Override
    public String statementType() {
      return "TRUNCATE_TABLE";
    }
  }
}
