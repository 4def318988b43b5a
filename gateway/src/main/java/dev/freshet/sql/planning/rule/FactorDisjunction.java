package dev.freshet.sql.planning.rule;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import java.util.List;
import java.util.Optional;

/// Takes out what every branch of an OR demands, which may be a join's key. Declines for a conjunct
/// that may fail, since it would go ahead of those that shield it.
///
///     before: (k = j AND a) OR (b AND k = j)
///     after:  k = j AND (a OR b)
final class FactorDisjunction implements ExpressionRule {
  @Override
  public Optional<Expr> apply(Call call) {
    if (!call.function().equals(Operators.OR)) {
      return Optional.empty();
    }
    List<List<Expr>> branches = Lists.map(call.arguments(), Expressions::conjuncts);
    List<Expr> common =
        Lists.filter(
            branches.getFirst(),
            it ->
                branches.stream().allMatch(branch -> branch.contains(it))
                    && Descent.movesFreely(it));
    if (common.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> rest =
        Lists.map(
            branches, branch -> Expressions.and(Lists.filter(branch, it -> !common.contains(it))));
    return Optional.of(Expressions.and(Expressions.and(common), Expressions.or(rest)));
  }
}
