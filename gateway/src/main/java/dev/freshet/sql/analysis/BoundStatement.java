package dev.freshet.sql.analysis;

import dev.freshet.sql.relation.Query;

/// A statement with its names and types settled, ready to be planned and carried out. Each family
/// of statements has its own file.
public sealed interface BoundStatement
    permits BoundStatement.Select,
        BoundStatement.Explain,
        BoundStatement.ExplainAnalyze,
        BoundDefinition,
        BoundManipulation {
  record Select(Query query) implements BoundStatement {}

  /// The plan of a statement, in place of its effect.
  record Explain(BoundStatement statement) implements BoundStatement {}

  /// The plan of a query and what each stage did, in place of its rows.
  record ExplainAnalyze(Query query) implements BoundStatement {}
}
