package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.storage.vector.Allocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The aggregates that one SELECT calls. Equal calls share a column.
final class Measures {
  record Use(Aggregation aggregation, List<Expr> inputs) {}

  private final Analysis analysis;
  private final Deferred deferred;
  private final Map<Use, Column> columns = new LinkedHashMap<>();

  /// The column of each call of GROUPING, and the ways in which its argument may match a key.
  private final Map<Column, List<Expr>> groupings = new LinkedHashMap<>();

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

  Column grouping(Expr key) {
    Column column =
        groupings.entrySet().stream()
            .filter(known -> known.getValue().getFirst().equals(key))
            .map(Map.Entry::getKey)
            .findAny()
            .orElseGet(() -> analysis.newColumn("grouping", INT64));
    groupings.put(column, List.of(key, deferred.inline(key)));
    return column;
  }

  /// The aggregate whose column a value is, if it is one.
  Optional<Aggregation> aggregationOf(Expr value) {
    return columns.entrySet().stream()
        .filter(it -> it.getValue().equals(value))
        .map(it -> it.getKey().aggregation())
        .findAny();
  }

  /// An aggregate's result where a missing group left NULL: a count is then zero.
  static Expr orOfNoRows(Column result, Aggregation aggregation) {
    Object value = AggregateFunctions.create(aggregation).result(0, 1, Allocator.HEAP).get(0);
    return value == null
        ? result
        : Expr.call(
            Operators.COALESCE, result.type(), result, new Expr.Literal(value, result.type()));
  }

  boolean isEmpty() {
    return columns.isEmpty() && groupings.isEmpty();
  }

  boolean occurIn(Expr value) {
    return deferred.reaches(value, it -> columns.containsValue(it) || groupings.containsKey(it));
  }

  /// Groups the rows by `keys`, and computes every aggregate.
  void aggregate(RelationBuilder rows, List<Scope.Named> keys) {
    aggregate(rows, keys, List.of(List.of()));
  }

  /// If there are several `sets` of positions among the keys, groups by each. Returns the columns
  /// that may then be NULL for a set that lacks their key.
  Set<Column> aggregate(RelationBuilder rows, List<Scope.Named> keys, List<List<Integer>> sets) {
    Map<Expr, Column> computed = new HashMap<>();
    Map<Expr, Column> keyColumns = new LinkedHashMap<>();
    Map<Expr, Column> keysByMeaning = new HashMap<>();
    for (Scope.Named key : keys) {
      Expr meaning = deferred.inline(key.value());
      Column column =
          keyColumns.computeIfAbsent(key.value(), value -> rows.column(key.name(), value));
      keysByMeaning.putIfAbsent(meaning, column);
    }
    keysByMeaning.putAll(keyColumns);
    List<Relation.Measure> measures = new ArrayList<>();
    columns.forEach(
        (use, column) -> {
          List<Column> inputs = new ArrayList<>();
          for (Expr input : use.inputs()) {
            inputs.add(computed.computeIfAbsent(input, value -> rows.column("", value)));
          }
          measures.add(new Relation.Measure(column, use.aggregation(), inputs));
        });
    Map<Column, Column> groupedKeys = new LinkedHashMap<>();
    groupings.forEach((column, forms) -> groupedKeys.put(column, keyAmong(forms, keysByMeaning)));
    if (sets.size() == 1) {
      rows.aggregate(keyColumns, measures);
      groupedKeys.keySet().forEach(column -> rows.define(column, Exprs.integer(0)));
      return Set.of();
    }
    List<Column> listed = Lists.map(keys, key -> requireNonNull(keyColumns.get(key.value())));
    GroupingSets grouping =
        new GroupingSets(analysis, Lists.map(sets, set -> Set.copyOf(Lists.map(set, listed::get))));
    Map<Column, Column> masked = grouping.aggregate(rows, keyColumns, measures);
    groupedKeys.forEach((column, key) -> rows.define(column, grouping.grouping(key)));
    return Set.copyOf(masked.values());
  }

  private static Column keyAmong(List<Expr> forms, Map<Expr, Column> keys) {
    return forms.stream()
        .filter(keys::containsKey)
        .map(keys::get)
        .findFirst()
        .orElseThrow(
            () -> invalidQuery("GROUPING must have an argument that is in the GROUP BY clause"));
  }
}
