package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement of the procedural language, which is interpreted and never planned.
public sealed interface Procedural extends Statement {
  /// It has a type, a value, or both.
  record Declare(
      Position position,
      List<Identifier> names,
      @Nullable SqlType type,
      @Nullable SqlExpression value)
      implements Procedural {}

  record Assign(Position position, Identifier name, SqlExpression value) implements Procedural {}

  /// `SET (a, b) = struct`.
  record AssignFields(Position position, List<Identifier> names, SqlExpression value)
      implements Procedural {}

  /// `name` is in lower case, without its `@@`.
  record AssignSystem(Position position, String name, SqlExpression value) implements Procedural {}

  record Block(
      Position position,
      @Nullable Identifier label,
      List<Written> body,
      @Nullable List<Written> handler)
      implements Procedural {}

  /// IF, or a CASE with no subject.
  record Choice(
      Position position,
      List<SqlExpression> conditions,
      List<List<Written>> bodies,
      List<Written> otherwise)
      implements Procedural {}

  /// A CASE with a subject. `index` picks one of `bodies`, or is NULL.
  record Switch(
      Position position, SqlExpression index, List<List<Written>> bodies, List<Written> otherwise)
      implements Procedural {}

  /// LOOP, WHILE or REPEAT.
  record Loop(
      Position position,
      @Nullable Identifier label,
      @Nullable SqlExpression whileTrue,
      List<Written> body,
      @Nullable SqlExpression until)
      implements Procedural {}

  record ForEach(
      Position position,
      @Nullable Identifier label,
      Identifier variable,
      SqlQuery query,
      List<Written> body)
      implements Procedural {}

  /// With no label, BREAK and CONTINUE mean the innermost loop.
  record Jump(Position position, JumpKind kind, @Nullable Identifier label) implements Procedural {}

  enum JumpKind {
    BREAK,
    CONTINUE,
    RETURN
  }

  /// With no message, it raises again the error that is being handled.
  record Raise(Position position, @Nullable SqlExpression message) implements Procedural {}

  record Assert(Position position, SqlExpression condition, String complaint)
      implements Procedural {}

  record ExecuteImmediate(
      Position position, SqlExpression sql, List<Identifier> into, List<SqlQuery.Aliased> using)
      implements Procedural {}

  record Call(Position position, Path name, List<SqlExpression> arguments) implements Procedural {}

  record TransactionControl(Position position, TransactionStep step) implements Procedural {}

  enum TransactionStep {
    BEGIN,
    COMMIT,
    ROLLBACK
  }
}
