package dev.freshet.sql.planning.rule;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import java.util.List;
import java.util.Optional;

/// Decides a CASE's first condition, if it is a literal.
///
///     before: CASE WHEN FALSE THEN 1 / 0 WHEN TRUE THEN x ELSE y END
///     after:  x
final class ChooseConstantBranch implements ExpressionRule {
  @Override
  public Optional<Expr> apply(Call call) {
    List<Expr> arguments = call.arguments();
    if (!call.function().equals(Operators.CASE) || !(arguments.getFirst() instanceof Literal)) {
      return Optional.empty();
    }
    if (arguments.getFirst().equals(Expr.TRUE)) {
      return Optional.of(arguments.get(1));
    }
    List<Expr> rest = arguments.subList(2, arguments.size());
    return Optional.of(rest.size() == 1 ? rest.getFirst() : call.withArguments(rest));
  }
}
