package dev.freshet.sql.planning.rule;

import static dev.freshet.storage.type.ScalarType.FLOAT64;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Window;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ScalarType;
import java.util.Optional;
import java.util.Set;

/// Moves a conjunct that keeps or drops whole partitions below their window. Declines for keys that
/// may differ within a partition, as 0.0 and -0.0 do.
///
///     before: Filter[p > 1 AND n = 1] <- Window[n := ROW_NUMBER() by p] <- input
///     after:  Filter[n = 1] <- Window[n := ROW_NUMBER() by p] <- Filter[p > 1] <- input
final class PushFilterThroughWindow implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(Window window, Expr condition))) {
      return Optional.empty();
    }
    Set<Column> keys =
        Set.copyOf(Lists.filter(window.partition(), PushFilterThroughWindow::isExact));
    return Descent.pastAllRows(
            condition, conjunct -> keys.containsAll(Expressions.columns(conjunct)))
        .rebuild(moved -> Relations.withInput(window, new Filter(window.input(), moved)));
  }

  private static boolean isExact(Column key) {
    return key.type() instanceof ScalarType type && type != FLOAT64 && type != ScalarType.INTERVAL;
  }
}
