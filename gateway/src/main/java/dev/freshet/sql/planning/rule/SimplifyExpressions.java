package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Applies expression rules to all of a node's expressions, from the leaves up.
final class SimplifyExpressions implements Rule {
  private final List<ExpressionRule> rules;
  private final Set<Expr> settled = Collections.newSetFromMap(new IdentityHashMap<>());

  SimplifyExpressions(List<ExpressionRule> rules) {
    this.rules = rules;
  }

  @Override
  public Optional<Relation> apply(Relation node) {
    Relation simpler = Relations.rewriteExpressions(node, this::simplify);
    return Lists.same(simpler, node) ? Optional.empty() : Optional.of(simpler);
  }

  private Expr simplify(Expr expression) {
    if (!(expression instanceof Call original) || settled.contains(original)) {
      return expression;
    }
    List<Expr> arguments = Lists.rewrite(original.arguments(), this::simplify);
    Call call =
        Lists.same(arguments, original.arguments()) ? original : original.withArguments(arguments);
    for (ExpressionRule rule : rules) {
      Optional<Expr> simpler = rule.apply(call);
      if (simpler.isPresent()) {
        return simplify(simpler.get());
      }
    }
    settled.add(call);
    return call;
  }
}
