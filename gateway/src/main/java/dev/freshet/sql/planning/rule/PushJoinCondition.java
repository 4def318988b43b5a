package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// Moves a conjunct that names one side of a join to that side. Declines for a side whose rows come
/// out even with no match.
///
///     before: Join[LEFT, l = r AND l > 1 AND r > 2] <- left, right
///     after:  Join[LEFT, l = r AND l > 1] <- left, Filter[r > 2] <- right
final class PushJoinCondition implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    return switch (node) {
      case Join join ->
          switch (join.kind()) {
            case INNER, SEMI ->
                push(join, join.condition(), 0).or(() -> push(join, join.condition(), 1));
            case LEFT, ANTI -> push(join, join.condition(), 1);
            default -> Optional.empty();
          };
      case MarkJoin join -> push(join, join.condition(), 1);
      default -> Optional.empty();
    };
  }

  private static Optional<Relation> push(Relation join, Expr condition, int side) {
    List<Relation> sides = new ArrayList<>(Relations.inputs(join));
    BitSet otherSide = Relations.columnIds(sides.get(1 - side));
    Descent descent = Descent.pastSomeRows(condition, it -> !Expressions.names(it, otherSide));
    if (descent.moved().isEmpty()) {
      return Optional.empty();
    }
    sides.set(side, Relations.filter(sides.get(side), descent.moved()));
    Expr rest = Expressions.and(descent.stayed());
    return Optional.of(
        join instanceof MarkJoin it
            ? new MarkJoin(sides.get(0), sides.get(1), rest, it.test(), it.mark())
            : new Join(((Join) join).kind(), sides.get(0), sides.get(1), rest));
  }
}
