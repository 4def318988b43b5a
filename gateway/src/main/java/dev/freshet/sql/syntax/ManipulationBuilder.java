package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.GoogleSqlParser.AssignmentContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AssignmentsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CellContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DeleteContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExpressionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.InsertContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ManipulationContext;
import dev.freshet.sql.syntax.GoogleSqlParser.MergeActionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.MergeClauseContext;
import dev.freshet.sql.syntax.GoogleSqlParser.MergeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RowContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TruncateContext;
import dev.freshet.sql.syntax.GoogleSqlParser.UpdateContext;
import dev.freshet.sql.syntax.Manipulation.Assignment;
import dev.freshet.sql.syntax.Manipulation.Cell;
import dev.freshet.sql.syntax.Manipulation.Match;
import dev.freshet.sql.syntax.Manipulation.MergeAction;
import dev.freshet.sql.syntax.Manipulation.MergeClause;
import dev.freshet.sql.syntax.Manipulation.Row;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds DML from the parse tree.
final class ManipulationBuilder {
  private ManipulationBuilder() {}

  static Manipulation manipulation(ManipulationContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case InsertContext insert -> insert(insert);
      case UpdateContext update ->
          new Manipulation.Update(
              position,
              Trees.path(update.path()),
              QueryBuilder.alias(update.alias()),
              assignments(update.assignments()),
              update.joins() == null ? null : FromBuilder.from(update.joins()),
              where(update.expression(), "UPDATE", position));
      case DeleteContext delete ->
          new Manipulation.Delete(
              position,
              Trees.path(delete.path()),
              QueryBuilder.alias(delete.alias()),
              where(delete.expression(), "DELETE", position));
      case MergeContext merge ->
          new Manipulation.Merge(
              position,
              Trees.path(merge.path()),
              QueryBuilder.alias(merge.alias()),
              FromBuilder.fromItem(merge.fromItem()),
              ExpressionBuilder.expression(merge.expression()),
              Trees.map(merge.mergeClause(), ManipulationBuilder::clause));
      case TruncateContext truncate ->
          new Manipulation.Truncate(position, Trees.path(truncate.path()));
      default -> throw new AssertionError(statement.getClass());
    };
  }

  private static Manipulation insert(InsertContext insert) {
    Position position = Trees.position(insert);
    Path table = Trees.path(insert.path());
    List<Identifier> columns = Trees.identifiers(insert.columnNames());
    return insert.VALUES() == null
        ? new Manipulation.InsertQuery(position, table, columns, QueryBuilder.query(insert.query()))
        : new Manipulation.InsertValues(
            position, table, columns, Trees.map(insert.row(), ManipulationBuilder::row));
  }

  private static SqlExpression where(
      @Nullable ExpressionContext condition, String statement, Position position) {
    if (condition == null) {
      throw invalidQuery(statement + " must have a WHERE clause").at(position);
    }
    return ExpressionBuilder.expression(condition);
  }

  private static Row row(RowContext row) {
    return new Row(Trees.position(row), Trees.map(row.cell(), ManipulationBuilder::cell));
  }

  private static Cell cell(CellContext cell) {
    return new Cell(Trees.position(cell), ExpressionBuilder.optional(cell.expression()));
  }

  private static List<Assignment> assignments(AssignmentsContext list) {
    return Trees.map(list.assignment(), ManipulationBuilder::assignment);
  }

  private static Assignment assignment(AssignmentContext assignment) {
    List<Identifier> target = new ArrayList<>();
    target.add(Trees.identifier(assignment.identifier()));
    target.addAll(Trees.map(assignment.word(), Trees::identifier));
    return new Assignment(target, cell(assignment.cell()));
  }

  private static MergeClause clause(MergeClauseContext clause) {
    Match missing =
        clause.SOURCE() == null ? Match.NOT_MATCHED_BY_TARGET : Match.NOT_MATCHED_BY_SOURCE;
    return new MergeClause(
        Trees.position(clause),
        clause.NOT() == null ? Match.MATCHED : missing,
        ExpressionBuilder.optional(clause.expression()),
        action(clause.mergeAction()));
  }

  private static MergeAction action(MergeActionContext action) {
    if (action.INSERT() != null) {
      return new Manipulation.MergeInsert(
          Trees.identifiers(action.columnNames()), action.row() == null ? null : row(action.row()));
    }
    return action.UPDATE() == null
        ? new Manipulation.MergeDelete()
        : new Manipulation.MergeUpdate(assignments(action.assignments()));
  }
}
