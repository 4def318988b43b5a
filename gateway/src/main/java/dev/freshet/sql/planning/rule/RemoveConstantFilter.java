package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relations;
import java.util.List;
import java.util.Optional;

/// Removes a filter that keeps every row, and the input of one that keeps none.
///
///     before: Filter[TRUE] <- input        Filter[NULL] <- input
///     after:  input                        Values[no rows]
final class RemoveConstantFilter implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Filter(Relation input, Literal condition)) {
      return Optional.of(
          condition.equals(Expr.TRUE) ? input : new Values(Relations.columns(input), List.of()));
    }
    return Optional.empty();
  }
}
