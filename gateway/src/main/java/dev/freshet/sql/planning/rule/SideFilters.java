package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relations;
import java.util.List;
import java.util.Optional;

/// Adds to a join's sides filters that the join implies.
final class SideFilters {
  private SideFilters() {}

  /// Conditions that every row of `side` with a match meets.
  @FunctionalInterface
  interface Implied {
    List<Expr> by(Expr condition, Relation side, Relation otherSide);
  }

  /// Filters the sides whose rows come out only with a match. Empty if that adds nothing.
  static Optional<Relation> add(Relation node, Implied implied) {
    if (!(node instanceof Join(JoinKind kind, Relation left, Relation right, Expr condition))
        || kind.emitsBuildRows()) {
      return Optional.empty();
    }
    List<Expr> forLeft =
        kind == JoinKind.INNER || kind == JoinKind.SEMI
            ? implied.by(condition, left, right)
            : List.of();
    List<Expr> forRight = implied.by(condition, right, left);
    if (forLeft.isEmpty() && forRight.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Join(
            kind, Relations.filter(left, forLeft), Relations.filter(right, forRight), condition));
  }
}
