package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relations;
import java.util.Optional;
import java.util.Set;

/// Removes a sort whose order the node above loses. Declines under a limit, and under an aggregate
/// that lists its input, where users count on the order though SQL does not promise it.
///
///     before: Aggregate[sum(x)] <- Project <- Sort <- input
///     after:  Aggregate[sum(x)] <- Project <- input
final class RemoveUselessSort implements Rule {
  private static final Set<String> LISTING = Set.of("array_agg", "array_concat_agg", "string_agg");

  @Override
  public Optional<Relation> apply(Relation node) {
    boolean losesOrder =
        switch (node) {
          case Join _, MarkJoin _, UnionAll _, Sort _ -> true;
          case Aggregate aggregate ->
              aggregate.measures().stream()
                  .map(Measure::aggregation)
                  .noneMatch(it -> LISTING.contains(it.function()) && it.order().isEmpty());
          default -> false;
        };
    Relation unsorted =
        losesOrder ? Relations.rewriteInputs(node, RemoveUselessSort::unsort) : node;
    return Lists.same(unsorted, node) ? Optional.empty() : Optional.of(unsorted);
  }

  private static Relation unsort(Relation relation) {
    return switch (relation) {
      case Sort sort -> sort.input();
      case Project _, Filter _ -> Relations.rewriteInputs(relation, RemoveUselessSort::unsort);
      default -> relation;
    };
  }
}
