package dev.freshet.sql.analysis;

import dev.freshet.sql.relation.Query;
import org.jspecify.annotations.Nullable;

/// A statement with its names and types settled, ready to be planned and carried out. Each family
/// of statements has its own file.
public sealed interface BoundStatement
    permits BoundStatement.Select,
        BoundStatement.Explain,
        BoundStatement.ExplainAnalyze,
        BoundDefinition,
        BoundAlteration,
        BoundRoutine,
        BoundManipulation,
        BoundTransfer {
  /// BigQuery's name for the kind of statement.
  String statementType();

  /// The query that it runs, if any.
  default @Nullable Query query() {
    return null;
  }

  record Select(Query query) implements BoundStatement {
    @Override
    public String statementType() {
      return "SELECT";
    }
  }

  /// The plan of a statement, in place of its effect.
  record Explain(BoundStatement statement) implements BoundStatement {
    @Override
    public String statementType() {
      return "EXPLAIN";
    }
  }

  /// The plan of a query and what each stage did, in place of its rows.
  record ExplainAnalyze(Query query) implements BoundStatement {
    @Override
    public String statementType() {
      return "EXPLAIN";
    }
  }
}
