package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An expression as it was written. Its position is where it starts.
public sealed interface SqlExpression {
  Position position();

  record NullLiteral(Position position) implements SqlExpression {}

  record BoolLiteral(Position position, boolean value) implements SqlExpression {}

  /// A minus sign before a number is part of its literal.
  record IntegerLiteral(Position position, long value) implements SqlExpression {}

  /// Kept as text, which converts to NUMERIC exactly.
  record FloatLiteral(Position position, String text) implements SqlExpression {}

  record StringLiteral(Position position, String value) implements SqlExpression {}

  record BytesLiteral(Position position, byte[] value) implements SqlExpression {}

  /// Such as `DATE '2026-01-31'`.
  record TypedLiteral(Position position, SqlType type, String text) implements SqlExpression {}

  record NamedParameter(Position position, String name) implements SqlExpression {}

  /// A `?`, counted from zero over the whole script.
  record PositionalParameter(Position position, int index) implements SqlExpression {}

  /// `name` is in lower case, without its `@@`.
  record SystemVariable(Position position, String name) implements SqlExpression {}

  record Name(Position position, String text) implements SqlExpression {}

  /// `base.field`, where the base may be a table's alias.
  record Dot(Position position, SqlExpression base, Identifier field) implements SqlExpression {}

  /// `base[index]`. OFFSET and its kin appear as a call around the index.
  record Subscript(Position position, SqlExpression base, SqlExpression index)
      implements SqlExpression {}

  record Operation(Position position, Operator operator, List<SqlExpression> operands)
      implements SqlExpression {}

  /// A call of any function. `SAFE.` is the first part of its name.
  record FunctionCall(
      Position position, List<String> name, List<SqlExpression> arguments, Modifiers modifiers)
      implements SqlExpression {}

  record Over(Position position, FunctionCall call, WindowSpec window) implements SqlExpression {}

  /// `value [NOT] LIKE ANY` or `ALL`. If `fromArray`, the one pattern is an array of them.
  record QuantifiedLike(
      Position position,
      SqlExpression value,
      boolean negated,
      boolean all,
      List<SqlExpression> patterns,
      boolean fromArray)
      implements SqlExpression {}

  /// `WITH(name AS value, ..., result)`.
  record WithExpression(
      Position position, List<SqlQuery.Replacement> variables, SqlExpression result)
      implements SqlExpression {}

  /// `name => value`, among the last arguments of a call.
  record NamedArgument(Position position, String name, SqlExpression value)
      implements SqlExpression {}

  /// What only an aggregate's argument list may hold.
  record Modifiers(
      boolean star,
      boolean distinct,
      NullHandling nulls,
      @Nullable Extreme having,
      List<OrderKey> orderBy,
      @Nullable SqlExpression limit) {
    public static final Modifiers NONE =
        new Modifiers(false, false, NullHandling.DEFAULT, null, List.of(), null);
  }

  /// HAVING MAX or HAVING MIN in an aggregate's call.
  record Extreme(boolean greatest, SqlExpression key) {}

  enum NullHandling {
    DEFAULT,
    IGNORE,
    RESPECT
  }

  record CaseExpression(
      Position position,
      @Nullable SqlExpression subject,
      List<WhenClause> branches,
      @Nullable SqlExpression otherwise)
      implements SqlExpression {}

  record WhenClause(SqlExpression condition, SqlExpression result) {}

  record CastExpression(
      Position position,
      SqlExpression operand,
      SqlType type,
      boolean safe,
      @Nullable SqlExpression format,
      @Nullable SqlExpression zone)
      implements SqlExpression {}

  record Extract(
      Position position, SqlExpression part, SqlExpression source, @Nullable SqlExpression zone)
      implements SqlExpression {}

  /// `INTERVAL amount part [TO lastPart]`.
  record IntervalExpression(
      Position position, SqlExpression amount, Identifier part, @Nullable Identifier lastPart)
      implements SqlExpression {}

  record ArrayConstructor(
      Position position, @Nullable SqlType elementType, List<SqlExpression> elements)
      implements SqlExpression {}

  /// `STRUCT(...)`, `STRUCT<...>(...)`, or a tuple, whose fields take no names.
  record StructConstructor(
      Position position, @Nullable SqlType type, List<Aliased> fields, boolean tuple)
      implements SqlExpression {}

  record ScalarSubquery(Position position, SqlQuery query) implements SqlExpression {}

  record ArraySubquery(Position position, SqlQuery query) implements SqlExpression {}

  record ExistsSubquery(Position position, SqlQuery query) implements SqlExpression {}

  record InSubquery(Position position, SqlExpression value, SqlQuery query)
      implements SqlExpression {}
}
