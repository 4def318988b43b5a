package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.GoogleSqlParser.CellContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateSchemaContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateViewContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropSchemaContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExplainContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IfNotExistsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.InsertContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OptionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OptionListContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OrReplaceContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RowContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StatementContext;
import dev.freshet.sql.syntax.SqlExpression.NullLiteral;
import dev.freshet.sql.syntax.Statement.IfExists;
import dev.freshet.storage.error.Position;
import java.util.List;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/// Builds statements from the parse tree.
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
      case InsertContext insert -> insert(insert);
      case CreateSchemaContext create ->
          new Statement.CreateSchema(
              position,
              Trees.path(create.path()),
              ifExists(create.orReplace(), create.ifNotExists()),
              options(create.optionList()));
      case CreateTableContext create -> createTable(create);
      case CreateViewContext create -> createView(create);
      case DropSchemaContext drop ->
          new Statement.DropSchema(
              position, Trees.path(drop.path()), drop.IF() != null, drop.CASCADE() != null);
      case DropTableContext drop ->
          new Statement.DropTable(
              position, Trees.path(drop.path()), drop.VIEW() != null, drop.IF() != null);
      default -> throw new AssertionError(statement.getClass());
    };
  }

  static List<Option> options(@Nullable OptionListContext list) {
    return list == null ? List.of() : Trees.map(list.option(), StatementBuilder::option);
  }

  private static Option option(OptionContext option) {
    return new Option(
        Trees.identifier(option.identifier()), ExpressionBuilder.expression(option.expression()));
  }

  private static Statement insert(InsertContext insert) {
    Position position = Trees.position(insert);
    Path table = Trees.path(insert.path());
    List<Identifier> columns = Trees.identifiers(insert.columnNames());
    return insert.VALUES() == null
        ? new Statement.InsertQuery(position, table, columns, QueryBuilder.query(insert.query()))
        : new Statement.InsertValues(
            position, table, columns, Trees.map(insert.row(), StatementBuilder::row));
  }

  private static Statement.Row row(RowContext row) {
    return new Statement.Row(Trees.position(row), Trees.map(row.cell(), StatementBuilder::cell));
  }

  /// A column cannot declare a default, so DEFAULT is NULL.
  private static SqlExpression cell(CellContext cell) {
    return cell.expression() == null
        ? new NullLiteral(Trees.position(cell))
        : ExpressionBuilder.expression(cell.expression());
  }

  private static Statement createTable(CreateTableContext create) {
    return new Statement.CreateTable(
        Trees.position(create),
        Trees.path(create.path()),
        ifExists(create.orReplace(), create.ifNotExists()),
        Trees.map(
            create.column(), column -> TypeBuilder.field(column.identifier(), column.fieldType())),
        ExpressionBuilder.optional(create.expression()),
        Trees.map(create.identifier(), Trees::identifier),
        options(create.optionList()),
        create.query() == null ? null : QueryBuilder.query(create.query()));
  }

  private static Statement createView(CreateViewContext create) {
    QueryContext query = create.query();
    Interval text = Interval.of(query.getStart().getStartIndex(), query.getStop().getStopIndex());
    return new Statement.CreateView(
        Trees.position(create),
        Trees.path(create.path()),
        ifExists(create.orReplace(), create.ifNotExists()),
        Trees.identifiers(create.columnNames()),
        options(create.optionList()),
        QueryBuilder.query(query),
        query.getStart().getInputStream().getText(text));
  }

  private static IfExists ifExists(
      @Nullable OrReplaceContext orReplace, @Nullable IfNotExistsContext ifNotExists) {
    if (orReplace == null) {
      return ifNotExists == null ? IfExists.FAIL : IfExists.SKIP;
    }
    if (ifNotExists != null) {
      throw invalidQuery("CREATE cannot have both OR REPLACE and IF NOT EXISTS")
          .at(Trees.position(ifNotExists));
    }
    return IfExists.REPLACE;
  }
}
