package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relations;
import java.util.BitSet;
import java.util.Optional;

/// Drops whole groups before they are formed. Declines with no keys: that row is always there. It
/// leaves a condition on a key whose equal values differ, which could drop part of a group.
///
///     before: Filter[k = 1 AND n > 2] <- Aggregate[k; n := count()] <- input
///     after:  Filter[n > 2] <- Aggregate[k; n := count()] <- Filter[k = 1] <- input
final class PushFilterThroughAggregate implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(Aggregate aggregate, Expr condition))
        || aggregate.keys().isEmpty()) {
      return Optional.empty();
    }
    BitSet fixed = Expressions.columnIds(Lists.map(aggregate.measures(), Measure::column));
    fixed.or(
        Expressions.columnIds(
            Lists.filter(aggregate.keys(), key -> !Equality.meansIdentity(key.type()))));
    return Descent.pastAllRows(condition, conjunct -> !Expressions.names(conjunct, fixed))
        .rebuild(moved -> Relations.withInput(aggregate, new Filter(aggregate.input(), moved)));
  }
}
