package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relations;
import java.util.Optional;

/// Removes an inner join with the empty row that a SELECT with no FROM reads.
///
///     before: Join[INNER, c] <- input, Values[one row, no columns]
///     after:  Filter[c] <- input
final class RemoveJoinWithOneRow implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Join(JoinKind kind, Relation left, Relation right, Expr condition)
        && kind == JoinKind.INNER) {
      if (right.equals(Relations.ONE_ROW)) {
        return Optional.of(new Filter(left, condition));
      }
      if (left.equals(Relations.ONE_ROW)) {
        return Optional.of(new Filter(right, condition));
      }
    }
    return Optional.empty();
  }
}
