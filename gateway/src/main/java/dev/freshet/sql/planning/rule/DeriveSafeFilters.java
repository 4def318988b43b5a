package dev.freshet.sql.planning.rule;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.sql.planning.condition.NullLogic;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Filters a side of a join by a copy of a conjunct that may fail, and so cannot itself move there.
/// The copy keeps a row that it fails for, so the original raises the error if that row is joined.
/// Declines where something could turn a failure's NULL into FALSE.
///
///     before: Join[k = j AND 1 / l > 2] <- left, right
///     after:  Join[the same] <- (Filter[COALESCE(SAFE(1 / l) > 2, TRUE)] <- left), right
final class DeriveSafeFilters implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    return SideFilters.add(node, (condition, _, other) -> implied(condition, other));
  }

  private static List<Expr> implied(Expr condition, Relation otherSide) {
    List<Expr> implied = new ArrayList<>();
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      if (Traits.mayFail(conjunct)
          && !Expressions.names(conjunct, Relations.columnIds(otherSide))
          && !Traits.isVolatile(conjunct)
          && failureGivesNull(conjunct)) {
        Expr safe = Expressions.rewrite(conjunct, DeriveSafeFilters::safe);
        implied.add(Expressions.test(Operators.COALESCE, safe, Expr.TRUE));
      }
    }
    return implied;
  }

  private static boolean failureGivesNull(Expr expression) {
    if (expression instanceof Call call) {
      for (int i = 0; i < call.arguments().size(); i++) {
        Expr argument = call.arguments().get(i);
        if (Traits.mayFail(argument)
            && !(NullLogic.isStrict(call, i) && failureGivesNull(argument))) {
          return false;
        }
      }
    }
    return true;
  }

  /// Its arguments are already safe, so if a call may fail, it is by its own function.
  private static Expr safe(Expr expression) {
    return expression instanceof Call call && Traits.mayFail(call)
        ? new Call(call.function(), call.arguments(), call.type(), true)
        : expression;
  }
}
