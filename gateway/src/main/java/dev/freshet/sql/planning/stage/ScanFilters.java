package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Orders a scan's filters, so that those which drop most for least come first.
final class ScanFilters {
  private static final double STRING_COST = 4;

  private ScanFilters() {}

  /// Those that cannot fail, with the ones on the same columns side by side; then the others, in
  /// the order in which they shield each other.
  static List<Expr> inOrder(Scan scan, Expr condition, Estimator estimator) {
    Descent descent = Descent.pastSomeRows(condition, _ -> true);
    Map<BitSet, List<Expr>> byColumns = new LinkedHashMap<>();
    for (Expr conjunct : descent.moved()) {
      byColumns
          .computeIfAbsent(Expressions.columnIds(conjunct), _ -> new ArrayList<>())
          .add(conjunct);
    }
    List<Expr> groups = new ArrayList<>(byColumns.values().stream().map(Expressions::and).toList());
    groups.sort(Comparator.comparingDouble(it -> (estimator.share(scan, it) - 1) / cost(it)));
    return Lists.concat(Expressions.conjuncts(Expressions.and(groups)), descent.stayed());
  }

  /// Reading a column costs more than testing it.
  private static double cost(Expr condition) {
    double cost = Expressions.size(condition) / 10.0;
    for (Column column : Expressions.columns(condition)) {
      cost += column.type() == ScalarType.STRING ? STRING_COST : 1;
    }
    return cost;
  }
}
