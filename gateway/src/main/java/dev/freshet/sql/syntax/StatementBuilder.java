package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.AlterationStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DefinitionStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExplainContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ManipulationStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RoutineStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TransferStatementContext;
import dev.freshet.storage.error.Position;

/// Builds statements from the parse tree, each family by its own builder.
final class StatementBuilder {
  private StatementBuilder() {}

  static Statement statement(StatementContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case QueryStatementContext query ->
          new Statement.QueryStatement(position, QueryBuilder.query(query.query()));
      case ExplainContext explain ->
          new Statement.Explain(
              position, explain.ANALYZE() != null, statement(explain.statement()));
      case DefinitionStatementContext it -> DefinitionBuilder.definition(it.definition());
      case RoutineStatementContext it -> RoutineBuilder.routine(it.routine());
      case AlterationStatementContext it -> AlterationBuilder.alteration(it.alteration());
      case ManipulationStatementContext it -> ManipulationBuilder.manipulation(it.manipulation());
      case TransferStatementContext it -> TransferBuilder.transfer(it.transfer());
      default -> throw new AssertionError(statement.getClass());
    };
  }
}
