package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Share;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// Moves a conjunct below a node that passes its first input's rows on unchanged, perhaps beside
/// new columns: a sort, an unnest, a subquery, or a join that is not inner. Declines for one that
/// names the new columns.
///
///     before: Filter[l > 1 AND r IS NULL] <- Join[LEFT] <- left, right
///     after:  Filter[r IS NULL] <- Join[LEFT] <- (Filter[l > 1] <- left), right
final class PushFilterToInput implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(Relation below, Expr condition))) {
      return Optional.empty();
    }
    return switch (below) {
      case Sort _, ApplyScalar _, ApplyExists _, ApplyIn _, MarkJoin _ ->
          push(condition, below, true);
      case Unnest unnest -> push(condition, below, unnest.outer());
      case Join join ->
          switch (join.kind()) {
            case LEFT -> push(condition, below, true);
            case SEMI, ANTI -> push(condition, below, false);
            default -> Optional.empty();
          };
      case Share(int id, Relation definition, List<Column> shared, Relation body) ->
          Optional.of(new Share(id, definition, shared, new Filter(body, condition)));
      default -> Optional.empty();
    };
  }

  private static Optional<Relation> push(Expr condition, Relation below, boolean keepsAllRows) {
    Relation input = Relations.inputs(below).getFirst();
    BitSet added = Relations.columnIds(below);
    added.andNot(Relations.columnIds(input));
    Predicate<Expr> fits = conjunct -> !Expressions.names(conjunct, added);
    Descent descent =
        keepsAllRows ? Descent.pastAllRows(condition, fits) : Descent.pastSomeRows(condition, fits);
    return descent.rebuild(moved -> Relations.withInput(below, new Filter(input, moved)));
  }
}
