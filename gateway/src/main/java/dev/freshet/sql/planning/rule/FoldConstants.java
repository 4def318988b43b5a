package dev.freshet.sql.planning.rule;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.Optional;

/// Evaluates a call of literals. Declines if it is volatile; if it fails, so that it is raised only
/// for a live row; and if the value is too large to send to every node.
///
///     before: DATE_SUB(DATE '1998-12-01', INTERVAL 90 DAY)
///     after:  DATE '1998-09-02'
final class FoldConstants implements ExpressionRule {
  private static final long MAX_BYTES = 1 << 16;

  private final Environment environment;

  FoldConstants(Environment environment) {
    this.environment = environment;
  }

  @Override
  public Optional<Expr> apply(Call call) {
    if (!call.arguments().stream().allMatch(Literal.class::isInstance) || Traits.isVolatile(call)) {
      return Optional.empty();
    }
    try {
      Vector value =
          Evaluator.compile(call, environment)
              .evaluate(Batch.EMPTY, Selection.all(1), Allocator.HEAP);
      // A list that was written out is no larger as a literal.
      return value.retainedBytes() <= MAX_BYTES || call.function().equals(Operators.ARRAY)
          ? Optional.of(new Literal(value.get(0), call.type()))
          : Optional.empty();
    } catch (FreshetException _) {
      return Optional.empty();
    }
  }
}
