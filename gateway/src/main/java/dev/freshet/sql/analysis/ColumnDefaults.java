package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalid;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.Definition.ColumnDefault;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.ConstantVector;
import org.jspecify.annotations.Nullable;

/// The values that columns take when a write leaves them out.
public final class ColumnDefaults {
  private ColumnDefaults() {}

  /// The field's default, or else NULL. It names no column, but is evaluated for each row, since it
  /// may be `GENERATE_UUID()`.
  ///
  /// @throws FreshetException if the field's text is no default for its type
  public static Expr of(Field field, Environment environment) {
    String sql = field.defaultValue();
    if (sql == null) {
      return new Literal(null, field.type());
    }
    try {
      return bind(field, SqlParser.parseExpression(sql), environment);
    } catch (FreshetException failure) {
      throw invalid("Invalid default value of field " + field.name() + ": " + failure.getMessage());
    }
  }

  /// Checks the default of a field that is being defined, which must give a value that it can
  /// store.
  public static void check(Field field, Environment environment) {
    if (field.defaultValue() != null) {
      Object value = Evaluator.constant(of(field, environment), environment).value();
      Constraints.apply(field, ConstantVector.of(field.type(), value, 1));
    }
  }

  /// The field with this default, or with none.
  static Field define(Field field, @Nullable ColumnDefault value, Environment environment) {
    if (value == null) {
      return field.withDefault(null);
    }
    bind(field, value.expression(), environment); // Its mistakes have a place in the statement.
    Field defined = field.withDefault(value.sql());
    check(defined, environment);
    return defined;
  }

  private static Expr bind(Field field, SqlExpression value, Environment environment) {
    // A default means the same in every statement, so it can ask nothing of the catalog.
    Analysis analysis = Analysis.withoutCatalog(environment, ColumnDefaults::notConstant);
    Expr bound =
        new ExpressionBinder(analysis, Scope.EMPTY, new Deferred(analysis), "a default value", null)
            .bindAs(value, field.type(), "The default value of " + field.name());
    if (!Expressions.columns(bound).isEmpty()) {
      throw notConstant().at(value.position());
    }
    return bound;
  }

  private static FreshetException notConstant() {
    return invalidQuery("A default value cannot hold a subquery");
  }
}
