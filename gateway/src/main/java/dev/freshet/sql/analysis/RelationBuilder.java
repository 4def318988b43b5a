package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.analysis.BoundQuery.Ordering;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relations;
import dev.freshet.sql.relation.Renaming;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.SortKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Stacks the operators of one SELECT.
///
/// Every clause is bound against the FROM clause's columns. [#prepare] then fits an expression to
/// the rows as they now are: it computes the deferred columns that it uses and, after grouping,
/// replaces what matches a key and rejects any other column from before.
final class RelationBuilder {

  private final Analysis analysis;
  private final Deferred deferred;
  private final Set<Column> columns = new LinkedHashSet<>();

  /// Computed columns, gathered so that neighbours share one projection.
  private final Map<Column, Expr> unprojected = new LinkedHashMap<>();

  private final Set<Column> groupedAway = new HashSet<>();
  private Map<Expr, Column> keys = Map.of();
  private boolean afterDistinct;
  private Relation relation;
  private List<Ordering> order = List.of();

  RelationBuilder(Analysis analysis, Deferred deferred, Relation relation, List<Column> columns) {
    this.analysis = analysis;
    this.deferred = deferred;
    this.relation = relation;
    this.columns.addAll(columns);
  }

  static RelationBuilder oneRow(Analysis analysis, Deferred deferred) {
    return new RelationBuilder(analysis, deferred, Relations.ONE_ROW, List.of());
  }

  /// Goes on from a finished query, keeping its order.
  static RelationBuilder over(Analysis analysis, Deferred deferred, BoundQuery query) {
    var rows = new RelationBuilder(analysis, deferred, query.relation(), query.columns());
    query.order().forEach(key -> rows.columns.add(key.column()));
    rows.order = query.order();
    return rows;
  }

  Relation relation() {
    if (!unprojected.isEmpty()) {
      List<Assignment> assignments =
          columns.stream().map(c -> new Assignment(c, unprojected.getOrDefault(c, c))).toList();
      relation = new Relation.Project(relation, assignments);
      unprojected.clear();
    }
    return relation;
  }

  BoundQuery finish(List<Output> outputs, boolean valueTable) {
    return new BoundQuery(relation(), outputs, valueTable, order);
  }

  /// Whether a value varies with these rows.
  boolean feeds(Expr value) {
    return deferred.reaches(value, columns::contains);
  }

  Expr prepare(Expr value) {
    if (value instanceof Literal) {
      return value;
    }
    Column key = keys.isEmpty() ? null : keys.get(value);
    if (key != null) {
      return key;
    }
    if (value instanceof Column column) {
      provide(column);
    }
    return value instanceof Call call
        ? call.withArguments(Lists.rewrite(call.arguments(), this::prepare))
        : value;
  }

  /// A column of these rows that holds the value.
  Column column(String name, Expr value) {
    Expr prepared = prepare(value);
    if (prepared instanceof Column column && columns.contains(column)) {
      return column;
    }
    Column column = analysis.newColumn(name, value.type());
    assign(column, prepared);
    return column;
  }

  void filter(Expr condition) {
    Expr prepared = prepare(condition);
    if (!prepared.equals(Expr.TRUE)) {
      relation = new Relation.Filter(relation(), prepared);
    }
  }

  /// The condition's subqueries must have been provided, by one side or the other.
  void join(JoinKind kind, RelationBuilder right, Expr condition) {
    relation = new Relation.Join(kind, relation(), right.relation(), condition);
    columns.addAll(right.columns);
    order = List.of();
  }

  /// The condition's subqueries must have been provided.
  void unnest(FromBinder.Elements elements, Expr condition, boolean outer) {
    Expr array = prepare(elements.array());
    relation =
        new Relation.Unnest(
            relation(), array, elements.element(), elements.offset(), condition, outer);
    columns.addAll(List.of(elements.element(), elements.offset()));
    order = List.of();
  }

  /// Notes that the rows have an order already, as the elements of one array do.
  void orderedBy(Column offset) {
    order = List.of(new Ordering(offset, false, true));
  }

  /// `groupKeys` maps each expression that is grouped by to its [#column].
  void aggregate(Map<Expr, Column> groupKeys, List<Relation.Measure> measures) {
    List<Column> keyColumns = groupKeys.values().stream().distinct().toList();
    relation = new Relation.Aggregate(relation(), keyColumns, measures);
    groupedAway.addAll(columns);
    columns.clear();
    columns.addAll(keyColumns);
    measures.forEach(measure -> columns.add(measure.column()));
    keys = groupKeys;
    order = List.of();
  }

  void window(List<Column> partition, List<SortKey> sortKeys, List<Relation.Analytic> functions) {
    relation = new Relation.Window(relation(), partition, sortKeys, functions);
    functions.forEach(function -> columns.add(function.column()));
    order = List.of();
  }

  /// Gives a column that is already in use its value, in terms of the columns as they now are.
  void define(Column column, Expr value) {
    assign(column, value);
  }

  /// Goes on with some of the [#relation]'s rows, in the same order.
  void replace(Relation fewer) {
    relation = fewer;
  }

  void distinct(Map<Expr, Column> selected) {
    aggregate(selected, List.of());
    afterDistinct = true;
  }

  void sort(List<Ordering> sortKeys) {
    relation =
        new Relation.Sort(relation(), sortKeys.stream().map(k -> k.at(k.column().id())).toList());
    order = sortKeys;
  }

  /// Computes a deferred column. One that is neither here nor grouped away is another query's.
  void provide(Column column) {
    if (columns.contains(column)) {
      return;
    }
    if (groupedAway.contains(column)) {
      throw ungrouped(column);
    }
    switch (deferred.take(column)) {
      case Deferred.Alias(Expr value) -> assign(column, prepare(value));
      case Deferred.Subquery subquery -> {
        Map<Column, Column> replaced = new HashMap<>();
        for (Column input : subquery.inputs()) {
          Column key = keys.get(input);
          if (key == null) {
            provideToSubquery(input);
          } else if (!key.equals(input)) {
            replaced.put(input, key);
          }
        }
        Relation applied = subquery.apply().apply(Relations.ONE_ROW);
        relation =
            Relations.withInput(
                replaced.isEmpty() ? applied : new Renaming(replaced).applyTo(applied), relation());
        columns.addAll(subquery.outputs());
      }
      case null -> {}
    }
  }

  /// A subquery is bound already, so a field that it reads cannot be replaced with a key.
  private void provideToSubquery(Column column) {
    if (!columns.contains(column) && keys.keySet().stream().anyMatch(k -> isFieldOf(k, column))) {
      throw notImplemented("a subquery that refers to a STRUCT field that is grouped by");
    }
    provide(column);
  }

  private static boolean isFieldOf(Expr value, Column struct) {
    return value instanceof Call call
        && call.function().equals(Operators.FIELD)
        && (call.arguments().contains(struct) || isFieldOf(call.arguments().getFirst(), struct));
  }

  private void assign(Column column, Expr value) {
    if (Expressions.columns(value).stream().anyMatch(unprojected::containsKey)) {
      relation = relation();
    }
    unprojected.put(column, value);
    columns.add(column);
  }

  private FreshetException ungrouped(Column column) {
    Analysis.Mention mention = analysis.mentionOf(column);
    FreshetException failure =
        invalidQuery(
            (mention == null ? "An" : mention.clause())
                + " expression references column "
                + analysis.ids().nameOf(column)
                + " which is "
                + (afterDistinct
                    ? "not visible after SELECT DISTINCT"
                    : "neither grouped nor aggregated"));
    return mention == null ? failure : failure.at(mention.position());
  }
}
