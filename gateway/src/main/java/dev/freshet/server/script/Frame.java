package dev.freshet.server.script;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.server.session.Session;
import dev.freshet.server.session.Variables;
import dev.freshet.server.statement.Parameters;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.sql.analysis.Locals;
import dev.freshet.sql.syntax.Written;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What the statements of one text can see: the script's, a procedure's or a dynamic one.
///
/// @param handled the error that the innermost handler is for
/// @param source with `caller`, as in a [Place]
record Frame(
    Session session,
    SystemVariables system,
    Variables variables,
    Parameters parameters,
    @Nullable Raised handled,
    @Nullable String source,
    @Nullable Place caller)
    implements Locals {
  Frame handling(Raised error) {
    return new Frame(session, system, variables, parameters, error, source, caller);
  }

  /// For a text that the statement at `place` runs, which has no variables yet.
  Frame calling(String text, Place place, Parameters given) {
    return new Frame(session, system, variables.forCall(), given, handled, text, place);
  }

  Place place(Written statement) {
    return new Place(statement, source, caller);
  }

  StatementContext context() {
    return system.context(parameters, this);
  }

  @Override
  public Optional<Expr> variable(String name) {
    return variables.find(name).map(Expr.class::cast);
  }

  @Override
  public Literal systemVariable(String name) {
    return system.get(name, handled);
  }

  @Override
  public Optional<Routine> function(String name) {
    return session.function(name);
  }

  @Override
  public boolean hasTemporaryTables() {
    return session.tables().isUsed();
  }

  @Override
  public TableName temporaryTable(String name) {
    return session.tables().name(name);
  }
}
