package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.NullLogic;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relations;
import java.util.Optional;

/// Stops padding rows with NULLs that the filter or join above would drop. Declines if the
/// condition can be TRUE for such a row.
///
///     before: Filter[r > 1] <- Join[LEFT]        Filter[l > 1] <- Join[FULL]
///     after:  Filter[r > 1] <- Join[INNER]       Filter[l > 1] <- Join[LEFT]
final class NarrowOuterJoin implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    Relation narrowed =
        switch (node) {
          case Filter filter -> narrowInputs(node, filter.condition());
          case Join join when join.kind() == JoinKind.INNER || join.kind() == JoinKind.SEMI ->
              narrowInputs(node, join.condition());
          default -> node;
        };
    return Lists.same(narrowed, node) ? Optional.empty() : Optional.of(narrowed);
  }

  private static Relation narrowInputs(Relation node, Expr condition) {
    return Relations.rewriteInputs(
        node, it -> it instanceof Join join ? narrow(join, condition) : it);
  }

  private static Relation narrow(Join join, Expr condition) {
    JoinKind kind = join.kind();
    if (kind != JoinKind.LEFT && kind != JoinKind.FULL) {
      return join;
    }
    boolean padsLeft =
        kind == JoinKind.FULL && !NullLogic.rejects(condition, Relations.columnIds(join.left()));
    boolean padsRight = !NullLogic.rejects(condition, Relations.columnIds(join.right()));
    JoinKind narrowed =
        padsLeft
            ? (padsRight ? JoinKind.FULL : JoinKind.RIGHT)
            : (padsRight ? JoinKind.LEFT : JoinKind.INNER);
    return narrowed == kind
        ? join
        : new Join(narrowed, join.left(), join.right(), join.condition());
  }
}
