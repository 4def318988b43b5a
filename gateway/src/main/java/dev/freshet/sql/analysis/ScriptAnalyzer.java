package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlType;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds the parts of procedural statements, and routines that come without a statement.
public record ScriptAnalyzer(AnalysisContext context) {
  /// An expression that stands alone.
  public sealed interface Value {}

  /// It needed no plan.
  public record Known(Literal value) implements Value {}

  /// The query has one row and one column.
  public record Computed(Query query) implements Value {}

  /// Binds an expression, and converts it to `type` if there is one.
  public Value value(SqlExpression expression, @Nullable Type type) {
    var analysis = new Analysis(context);
    var deferred = new Deferred(analysis);
    var binder =
        new ExpressionBinder(analysis, Scope.EMPTY, deferred, "a script's expression", null);
    Expr value =
        type == null
            ? binder.bind(expression).expr()
            : binder.bindAs(expression, type, found -> mismatch(found, type));
    if (Expressions.columns(value).isEmpty()) {
      return new Known(Evaluator.constant(value, context.environment()));
    }
    RelationBuilder row = RelationBuilder.oneRow(analysis, deferred);
    Column column = row.column("value", value);
    return new Computed(
        Results.finish(
            analysis, row.finish(List.of(BoundQuery.Output.of("value", column)), false)));
  }

  /// Converts a value as an assignment does.
  public Literal convert(Literal value, Type type) {
    Typed typed = new Typed.Fixed(value);
    if (!Coercions.allows(typed, type)) {
      throw invalidQuery(mismatch(value.type(), type));
    }
    return Evaluator.constant(
        new Coercions(new Analysis(context)).coerce(typed, type), context.environment());
  }

  /// A variable's type, with its limits.
  public Field variable(String name, SqlType type) {
    return Types.variable(name, type, new OptionBinder(new Analysis(context)));
  }

  public Routine procedure(Path path) {
    Routine routine =
        new CatalogNames(context)
            .findRoutine(path)
            .orElseThrow(() -> invalidQuery("Procedure is not found: " + path).at(path.position()));
    if (routine.kind() != Routine.Kind.PROCEDURE) {
      throw invalidQuery(path + " is a function, and CALL needs a procedure").at(path.position());
    }
    return routine;
  }

  public Entity entity(Path path) {
    return new CatalogNames(context).find(path);
  }

  /// Raises the errors that CREATE would.
  public void check(Routine routine) {
    new RoutineBinder(new Analysis(context)).check(routine, false);
  }

  private static String mismatch(Type found, Type wanted) {
    return "Cannot coerce a value of type " + found + " to " + wanted;
  }
}
