package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Drops rows in the join where a filter demands its mark. Declines for NOT IN, whose mark may be
/// NULL: that row is neither matched nor kept.
///
///     before: Filter[m] <- MarkJoin[m]             Filter[NOT m] <- MarkJoin[m, test TRUE]
///     after:  Project[m := TRUE] <- Join[SEMI]     Project[m := FALSE] <- Join[ANTI]
final class ConvertMarkToSemiJoin implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(MarkJoin join, Expr condition))) {
      return Optional.empty();
    }
    List<Expr> conjuncts = new ArrayList<>(Expressions.conjuncts(condition));
    if (conjuncts.remove(join.mark())) {
      return Optional.of(Relations.filter(convert(join, JoinKind.SEMI, Expr.TRUE), conjuncts));
    }
    if (join.test().equals(Expr.TRUE) && conjuncts.remove(Expressions.not(join.mark()))) {
      return Optional.of(Relations.filter(convert(join, JoinKind.ANTI, Expr.FALSE), conjuncts));
    }
    return Optional.empty();
  }

  private static Relation convert(MarkJoin join, JoinKind kind, Expr mark) {
    return Relations.extend(
        new Join(kind, join.left(), join.right(), Expressions.and(join.condition(), join.test())),
        List.of(new Assignment(join.mark(), mark)));
  }
}
