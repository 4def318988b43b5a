package dev.freshet.sql.planning.rule;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.sql.relation.Expressions;
import java.util.Optional;

/// Turns BETWEEN into the comparisons that pruning and estimates know. Declines where evaluating
/// the value twice would be wrong or dear.
///
///     before: x BETWEEN a AND b
///     after:  x >= a AND x <= b
final class SplitBetween implements ExpressionRule {
  private static final int MAX_VALUE_SIZE = 16;

  @Override
  public Optional<Expr> apply(Call call) {
    if (!call.function().equals(Operators.BETWEEN)) {
      return Optional.empty();
    }
    Expr value = call.arguments().getFirst();
    if (Traits.isVolatile(value) || Expressions.size(value) > MAX_VALUE_SIZE) {
      return Optional.empty();
    }
    return Optional.of(
        Expressions.and(
            Expressions.test(Operators.GREATER_OR_EQUAL, value, call.arguments().get(1)),
            Expressions.test(Operators.LESS_OR_EQUAL, value, call.arguments().get(2))));
  }
}
