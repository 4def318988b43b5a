package dev.freshet.engine.expression;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.List;

/// A compiled expression, for one thread.
@FunctionalInterface
public interface Evaluator {
  /// The value for each of `rows`, with no gaps between them.
  ///
  /// @throws FreshetException if the expression fails for one of those rows
  Vector evaluate(Columns input, Selection rows, Allocator allocator);

  static Evaluator compile(Expr expression, Environment environment) {
    return new Compiler(environment, false).compile(expression);
  }

  /// Compiles expressions that are evaluated together, with a new [Selection] for each batch, so
  /// that what they have in common is computed once.
  static List<Evaluator> compileAll(List<Expr> expressions, Environment environment) {
    return expressions.stream().map(new Compiler(environment, true)::compile).toList();
  }

  /// The value of an expression that names no column.
  static Literal constant(Expr expression, Environment environment) {
    if (expression instanceof Literal literal) {
      return literal;
    }
    Vector value =
        compile(expression, environment).evaluate(Batch.EMPTY, Selection.all(1), Allocator.HEAP);
    return new Literal(value.get(0), expression.type());
  }
}
