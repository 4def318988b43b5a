package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import java.util.Optional;

/// Joins two filters, the lower first, as it shields the upper.
///
///     before: Filter[b] <- Filter[a] <- input
///     after:  Filter[a AND b] <- input
final class MergeFilters implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Filter(Filter(Relation input, Expr lower), Expr upper)) {
      return Optional.of(new Filter(input, Expressions.and(lower, upper)));
    }
    return Optional.empty();
  }
}
