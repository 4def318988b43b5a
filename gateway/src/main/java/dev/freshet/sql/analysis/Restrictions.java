package dev.freshet.sql.analysis;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import java.util.ArrayList;
import java.util.List;

/// Conditions on one table's rows that come on their own, outside any statement.
public final class Restrictions {
  private Restrictions() {}

  /// A filter over a scan of `table`. The empty condition keeps every row.
  ///
  /// @throws FreshetException unless it is one expression that depends on nothing but the row
  public static Relation.Filter bind(
      Entity.Table table, String condition, Environment environment) {
    Analysis analysis = Analysis.withoutCatalog(environment, Restrictions::subquery);
    TableBinder.Scanned scanned = new TableBinder(analysis).scan(table, List.of());
    Relation.Scan scan = (Relation.Scan) scanned.query().relation();
    if (condition.isBlank()) {
      return new Relation.Filter(scan, Expr.TRUE);
    }
    List<Named> names = new ArrayList<>(scanned.pseudo());
    scanned.query().outputs().forEach(it -> names.add(new Named(it.name(), it.column())));
    Expr bound =
        new ExpressionBinder(
                analysis,
                Scope.EMPTY.table(names, null),
                new Deferred(analysis),
                "a row restriction",
                null)
            .condition(SqlParser.parseExpression(condition));
    if (!scan.columns().containsAll(Expressions.columns(bound))) {
      throw subquery();
    }
    if (Traits.isVolatile(bound)) {
      throw FreshetException.invalidQuery(
          "A row restriction cannot be random, since a stream must give the same rows when"
              + " resumed");
    }
    return new Relation.Filter(scan, bound);
  }

  private static FreshetException subquery() {
    return FreshetException.invalidQuery("A row restriction cannot hold a subquery");
  }
}
