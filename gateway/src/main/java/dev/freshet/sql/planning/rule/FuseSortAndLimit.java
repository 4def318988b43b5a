package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.TopN;
import dev.freshet.sql.relation.Relations;
import java.util.Optional;

/// Keeps only the best rows while sorting.
///
///     before: Limit[10 after 5] <- Sort[fare] <- input
///     after:  Limit[10 after 5] <- TopN[15, fare] <- input
final class FuseSortAndLimit implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Limit limit && limit.input() instanceof Sort sort) {
      Relation top = new TopN(sort.input(), sort.keys(), limit.end());
      return Optional.of(limit.offset() == 0 ? top : Relations.withInput(limit, top));
    }
    return Optional.empty();
  }
}
