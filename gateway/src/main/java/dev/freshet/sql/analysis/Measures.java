package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The aggregates that one SELECT calls. Equal calls share a column.
final class Measures {
  private record Use(Aggregation aggregation, List<Expr> inputs) {}

  private final Analysis analysis;
  private final Deferred deferred;
  private final Map<Use, Column> columns = new LinkedHashMap<>();

  Measures(Analysis analysis, Deferred deferred) {
    this.analysis = analysis;
    this.deferred = deferred;
  }

  Column add(Aggregation aggregation, List<Expr> inputs) {
    if (inputs.stream().anyMatch(this::occurIn)) {
      throw invalidQuery("Aggregations of aggregations are not allowed");
    }
    return columns.computeIfAbsent(
        new Use(aggregation, inputs.stream().map(deferred::inline).map(deferred::stable).toList()),
        _ -> analysis.newColumn(aggregation.function(), aggregation.type()));
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  boolean occurIn(Expr value) {
    return deferred.reaches(value, columns::containsValue);
  }

  /// Groups the rows by `keys`, and computes every aggregate.
  void aggregate(RelationBuilder rows, List<Scope.Named> keys) {
    Map<Expr, Column> computed = new HashMap<>();
    Map<Expr, Column> keyColumns = new LinkedHashMap<>();
    for (Scope.Named key : keys) {
      keyColumns.computeIfAbsent(key.value(), value -> rows.column(key.name(), value));
    }
    List<Relation.Measure> measures = new ArrayList<>();
    columns.forEach(
        (use, column) -> {
          List<Column> inputs = new ArrayList<>();
          for (Expr input : use.inputs()) {
            inputs.add(computed.computeIfAbsent(input, value -> rows.column("", value)));
          }
          measures.add(new Relation.Measure(column, use.aggregation(), inputs));
        });
    rows.aggregate(keyColumns, measures);
  }
}
