package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that changes the rows of one table.
public sealed interface Manipulation extends Statement {
  Path table();

  /// No `columns` means all of them.
  record InsertValues(Position position, Path table, List<Identifier> columns, List<Row> rows)
      implements Manipulation {}

  record InsertQuery(Position position, Path table, List<Identifier> columns, SqlQuery query)
      implements Manipulation {}

  record Update(
      Position position,
      Path table,
      @Nullable Identifier alias,
      List<Assignment> assignments,
      @Nullable FromItem from,
      SqlExpression where)
      implements Manipulation {}

  record Delete(Position position, Path table, @Nullable Identifier alias, SqlExpression where)
      implements Manipulation {}

  record Merge(
      Position position,
      Path table,
      @Nullable Identifier alias,
      FromItem source,
      SqlExpression on,
      List<MergeClause> clauses)
      implements Manipulation {}

  record Truncate(Position position, Path table) implements Manipulation {}

  record Row(Position position, List<Cell> cells) {}

  /// With no value, DEFAULT.
  record Cell(Position position, @Nullable SqlExpression value) {}

  /// `target` is a column or a field within one, perhaps after the table's alias.
  record Assignment(List<Identifier> target, Cell value) {}

  record MergeClause(
      Position position, Match match, @Nullable SqlExpression condition, MergeAction action) {}

  enum Match {
    MATCHED,
    NOT_MATCHED_BY_TARGET,
    NOT_MATCHED_BY_SOURCE
  }

  sealed interface MergeAction {}

  /// With no row, INSERT ROW.
  record MergeInsert(List<Identifier> columns, @Nullable Row row) implements MergeAction {}

  record MergeUpdate(List<Assignment> assignments) implements MergeAction {}

  record MergeDelete() implements MergeAction {}
}
