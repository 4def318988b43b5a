package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relations;
import java.util.List;
import java.util.Optional;

/// Joins two limits, and removes the input of one that keeps no rows.
///
///     before: Limit[10 after 2] <- Limit[5 after 1] <- input        Limit[0] <- input
///     after:  Limit[3 after 3] <- input                             Values[no rows]
final class MergeLimits implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Limit upper)) {
      return Optional.empty();
    }
    if (upper.count() == 0) {
      return Optional.of(new Values(Relations.columns(upper), List.of()));
    }
    if (upper.input() instanceof Limit(Relation input, long offset, long count)) {
      long kept = Math.clamp(count - upper.offset(), 0, upper.count());
      return Optional.of(new Limit(input, new Limit(input, offset, upper.offset()).end(), kept));
    }
    return Optional.empty();
  }
}
