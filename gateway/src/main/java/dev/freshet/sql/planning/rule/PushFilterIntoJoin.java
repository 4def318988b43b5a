package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relations;
import java.util.Optional;

/// Makes a filter part of an inner join's condition, where it may be a key.
///
///     before: Filter[l = r] <- Join[INNER, c]
///     after:  Join[INNER, c AND l = r]
final class PushFilterIntoJoin implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(Join join, Expr condition)) || join.kind() != JoinKind.INNER) {
      return Optional.empty();
    }
    return Descent.pastAllRows(condition, _ -> true)
        .rebuild(moved -> Relations.rewriteExpressions(join, own -> Expressions.and(own, moved)));
  }
}
