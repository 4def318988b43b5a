package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A FROM clause, or a part of one.
public sealed interface FromItem {
  Position position();

  /// A table, a view, a WITH query, or an array reached through an earlier alias.
  ///
  /// @param asOf the time of FOR SYSTEM_TIME AS OF
  /// @param samplePercent the size of TABLESAMPLE SYSTEM
  record PathItem(
      Position position,
      Path path,
      @Nullable Identifier alias,
      @Nullable Identifier offsetAlias,
      @Nullable SqlExpression asOf,
      @Nullable SqlExpression samplePercent)
      implements FromItem {}

  /// `offsetAlias` is there exactly when WITH OFFSET is.
  record UnnestItem(
      Position position,
      SqlExpression array,
      @Nullable Identifier alias,
      @Nullable Identifier offsetAlias)
      implements FromItem {}

  /// A call of a table function.
  record FunctionItem(
      Position position, Path name, List<SqlExpression> arguments, @Nullable Identifier alias)
      implements FromItem {}

  record SubqueryItem(Position position, SqlQuery query, @Nullable Identifier alias)
      implements FromItem {}

  /// Placed at its operator. A comma is a cross join.
  record JoinItem(
      Position position,
      JoinOperator operator,
      FromItem left,
      FromItem right,
      @Nullable SqlExpression on,
      List<Identifier> using)
      implements FromItem {}

  record ReshapedItem(
      Position position, FromItem input, Reshape reshape, @Nullable Identifier alias)
      implements FromItem {}

  /// The rows before a `|> JOIN`.
  record PipeInput(Position position) implements FromItem {}

  enum JoinOperator {
    CROSS,
    INNER,
    LEFT,
    RIGHT,
    FULL
  }
}
