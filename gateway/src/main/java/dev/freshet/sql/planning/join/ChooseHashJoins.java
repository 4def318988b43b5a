package dev.freshet.sql.planning.join;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.HashKey;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relations;
import dev.freshet.sql.relation.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns each join into the engine's: its cheaper side builds, and its equalities become key
/// columns.
public final class ChooseHashJoins {
  private final Estimator estimator;
  private final ColumnIds ids;
  private final Target target;

  public ChooseHashJoins(Estimator estimator, ColumnIds ids, Target target) {
    this.estimator = estimator;
    this.ids = ids;
    this.target = target;
  }

  public Relation rewrite(Relation relation) {
    return switch (relation) {
      case Join join -> join(join);
      case MarkJoin join -> mark(join);
      default -> Relations.rewriteInputs(relation, this::rewrite);
    };
  }

  private Relation join(Join join) {
    JoinKeys keys = JoinKeys.of(join.condition(), join.left(), join.right());
    JoinCost cost =
        new JoinCost(
            join.kind(),
            !keys.equalities().isEmpty(),
            estimator.rows(join.left()),
            estimator.rows(join.right()),
            estimator.rows(join),
            target);
    if (cost.prefersFlipped()) {
      JoinKind kind = JoinCost.flipped(join.kind()).orElseThrow();
      List<Equality> mirrored = Lists.map(keys.equalities(), Equality::mirrored);
      return hashJoin(kind, join.right(), join.left(), mirrored, keys.residual(), null);
    }
    return hashJoin(
        join.kind(), join.left(), join.right(), keys.equalities(), keys.residual(), null);
  }

  private Relation mark(MarkJoin join) {
    Relation left = join.left();
    Relation right = join.right();
    JoinKeys in = JoinKeys.of(join.test(), left, right);
    if (join.condition().equals(Expr.TRUE)
        && in.equalities().size() == 1
        && in.residual().equals(Expr.TRUE)) {
      return hashJoin(JoinKind.IN_MARK, left, right, in.equalities(), Expr.TRUE, join.mark());
    }
    JoinKeys keys = JoinKeys.of(join.condition(), left, right);
    // A pair that the condition leaves unknown is no match, and must not make the mark NULL.
    Expr residual =
        keys.residual().equals(Expr.TRUE)
            ? join.test()
            : Expressions.test(Operators.CASE, keys.residual(), join.test(), Expr.FALSE);
    return hashJoin(JoinKind.MARK, left, right, keys.equalities(), residual, join.mark());
  }

  private Relation hashJoin(
      JoinKind kind,
      Relation probe,
      Relation build,
      List<Equality> equalities,
      Expr residual,
      @Nullable Column mark) {
    List<Assignment> probeKeys = new ArrayList<>();
    List<Assignment> buildKeys = new ArrayList<>();
    List<HashKey> keys =
        Lists.map(
            equalities,
            it ->
                new HashKey(
                    columnFor(it.left(), probeKeys),
                    columnFor(it.right(), buildKeys),
                    it.nullSafe()));
    return new HashJoin(
        kind,
        Relations.extend(rewrite(probe), probeKeys),
        Relations.extend(rewrite(build), buildKeys),
        keys,
        residual,
        mark);
  }

  private Column columnFor(Expr value, List<Assignment> computed) {
    if (value instanceof Column column) {
      return column;
    }
    computed.add(new Assignment(ids.create("key", value.type()), value));
    return computed.getLast().column();
  }
}
