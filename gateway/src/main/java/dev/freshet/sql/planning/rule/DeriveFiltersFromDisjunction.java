package dev.freshet.sql.planning.rule;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// Filters a side of a join by what an OR demands of it. Declines if a branch demands nothing.
///
///     before: Join[(l = 1 AND r = 2) OR (l = 2 AND r > l)] <- left, right
///     after:  Join[the same] <- (Filter[l = 1 OR l = 2] <- left), right
final class DeriveFiltersFromDisjunction implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    return SideFilters.add(node, (condition, _, other) -> implied(condition, other));
  }

  private static List<Expr> implied(Expr condition, Relation otherSide) {
    List<Expr> implied = new ArrayList<>();
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      if (Expressions.isCall(conjunct, Operators.OR)) {
        BitSet otherIds = Relations.columnIds(otherSide);
        List<Expr> branches =
            Lists.map(Expressions.disjuncts(conjunct), branch -> ownPart(branch, otherIds));
        if (!branches.contains(Expr.TRUE)) {
          implied.add(Expressions.or(branches));
        }
      }
    }
    return implied;
  }

  private static Expr ownPart(Expr branch, BitSet otherIds) {
    return Expressions.and(
        Descent.pastSomeRows(branch, it -> !Expressions.names(it, otherIds)).moved());
  }
}
