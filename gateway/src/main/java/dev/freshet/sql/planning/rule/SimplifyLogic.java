package dev.freshet.sql.planning.rule;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// Flattens AND and OR, and drops their constant and repeated operands, and a double NOT.
///
///     before: (a AND TRUE) AND NOT NOT b AND a
///     after:  a AND b
final class SimplifyLogic implements ExpressionRule {
  @Override
  public Optional<Expr> apply(Call call) {
    return switch (call.function()) {
      case Operators.AND ->
          simplify(call, Expressions.conjuncts(call), Expr.FALSE, Expressions::and);
      case Operators.OR -> simplify(call, Expressions.disjuncts(call), Expr.TRUE, Expressions::or);
      case Operators.NOT ->
          call.arguments().getFirst() instanceof Call inner
                  && inner.function().equals(Operators.NOT)
              ? Optional.of(inner.arguments().getFirst())
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static Optional<Expr> simplify(
      Call call, List<Expr> operands, Expr decisive, Function<List<Expr>, Expr> connect) {
    if (operands.contains(decisive)) {
      return Optional.of(decisive);
    }
    Set<Expr> seen = new HashSet<>();
    List<Expr> kept = Lists.filter(operands, it -> seen.add(it) || Traits.isVolatile(it));
    return kept.equals(call.arguments()) ? Optional.empty() : Optional.of(connect.apply(kept));
  }
}
