package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import java.util.Optional;

/// One rewrite of a call.
interface ExpressionRule {
  /// An expression with the same value, or empty if the rule does not apply.
  Optional<Expr> apply(Call call);
}
