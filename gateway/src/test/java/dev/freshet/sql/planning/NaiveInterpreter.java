package dev.freshet.sql.planning;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Groups;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What an analyzed query means: nested loops over boxed rows, and a subquery run for each row.
record NaiveInterpreter(Map<String, List<List<Object>>> tables, Environment environment) {
  /// The values of some columns, an outer query's among them. One that is absent is NULL.
  private record Row(Map<Integer, Object> values) {
    Row with(List<Column> columns, List<?> more) {
      Map<Integer, Object> all = new HashMap<>(values);
      IntStream.range(0, columns.size()).forEach(i -> all.put(columns.get(i).id(), more.get(i)));
      return new Row(all);
    }

    Row with(Column column, Object value) {
      return with(List.of(column), Collections.singletonList(value));
    }

    Row with(List<Column> columns, Row other) {
      return with(columns, other.get(columns));
    }

    List<Object> get(List<Column> columns) {
      return Lists.map(columns, column -> values.get(column.id()));
    }
  }

  List<List<Object>> run(Query query) {
    return rows(query.root(), new Row(Map.of())).map(row -> row.get(query.outputs())).toList();
  }

  private Stream<Row> rows(Relation relation, Row outer) {
    List<Column> own = Relations.ownColumns(relation);
    return switch (relation) {
      case Scan it ->
          tables.get(it.table().id()).stream()
              .map(
                  row ->
                      outer.with(
                          own,
                          Lists.map(
                              it.stored(),
                              column -> row.get(it.table().layout().columns().indexOf(column)))));
      case Values it -> it.rows().stream().map(row -> outer.with(own, values(row, outer)));
      case Filter it -> rows(it.input(), outer).filter(row -> holds(it.condition(), row));
      case Project it ->
          rows(it.input(), outer)
              .map(row -> outer.with(own, values(Relations.expressions(it), row)));
      case Join it -> join(it, outer);
      case Aggregate it -> aggregate(it, outer);
      case Relation.Window it when it.order().isEmpty() -> overPartitions(it, outer);
      case Sort it -> rows(it.input(), outer).sorted((a, b) -> compare(it, a, b));
      case Limit it -> rows(it.input(), outer).skip(it.offset()).limit(it.count());
      case UnionAll it ->
          IntStream.range(0, it.inputs().size())
              .boxed()
              .flatMap(
                  i ->
                      rows(it.inputs().get(i), outer)
                          .map(row -> outer.with(own, row.get(it.sources().get(i)))));
      case Unnest it -> rows(it.input(), outer).flatMap(row -> unnest(it, row));
      case ApplyScalar it -> rows(it.input(), outer).flatMap(row -> rows(it.subquery(), row));
      case ApplyExists it ->
          rows(it.input(), outer)
              .map(row -> row.with(it.mark(), rows(it.subquery(), row).findAny().isPresent()));
      case ApplyIn it -> rows(it.input(), outer).map(row -> row.with(it.mark(), in(it, row)));
      default -> throw new IllegalArgumentException("Analysis does not make " + relation);
    };
  }

  private Stream<Row> join(Join join, Row outer) {
    List<Row> lefts = rows(join.left(), outer).toList();
    List<Row> rights = rows(join.right(), outer).toList();
    List<Column> rightColumns = Relations.columns(join.right());
    List<Row> joined = new ArrayList<>();
    List<Row> unmatchedRights = new ArrayList<>(rights);
    for (Row left : lefts) {
      List<Row> matches =
          Lists.filter(rights, it -> holds(join.condition(), left.with(rightColumns, it)));
      matches.forEach(right -> joined.add(left.with(rightColumns, right)));
      unmatchedRights.removeAll(matches);
      if (matches.isEmpty() && (join.kind() == JoinKind.LEFT || join.kind() == JoinKind.FULL)) {
        joined.add(left);
      }
    }
    return Lists.concat(joined, join.kind().emitsBuildRows() ? unmatchedRights : List.of())
        .stream();
  }

  private Stream<Row> aggregate(Aggregate aggregate, Row outer) {
    Map<List<Object>, List<Row>> groups = new LinkedHashMap<>();
    if (aggregate.keys().isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    rows(aggregate.input(), outer)
        .forEach(
            row ->
                groups.computeIfAbsent(row.get(aggregate.keys()), _ -> new ArrayList<>()).add(row));
    return groups.entrySet().stream()
        .map(
            group ->
                Lists.concat(
                    group.getKey(),
                    Lists.map(aggregate.measures(), it -> measure(it, group.getValue()))))
        .map(values -> outer.with(Relations.ownColumns(aggregate), values));
  }

  private Stream<Row> overPartitions(Relation.Window window, Row outer) {
    List<Row> all = rows(window.input(), outer).toList();
    return all.stream()
        .map(
            row -> {
              List<Row> partition =
                  Lists.filter(
                      all, it -> it.get(window.partition()).equals(row.get(window.partition())));
              return row.with(
                  Relations.ownColumns(window),
                  Lists.map(
                      window.functions(),
                      it ->
                          measure(
                              new Measure(it.column(), it.call().aggregation(), it.inputs()),
                              partition)));
            });
  }

  private static Object measure(Measure measure, List<Row> rows) {
    Accumulator accumulator = AggregateFunctions.create(measure.aggregation());
    if (!rows.isEmpty()) {
      Batch inputs =
          Batch.of(
              measure.aggregation().inputTypes(), Lists.map(rows, it -> it.get(measure.inputs())));
      accumulator.add(
          new Groups(new int[rows.size()], rows.size(), 1), inputs.columns(), Allocator.HEAP);
    }
    return accumulator.result(0, 1, Allocator.HEAP).get(0);
  }

  private Stream<Row> unnest(Unnest unnest, Row row) {
    List<?> elements = value(unnest.array(), row) instanceof List<?> list ? list : List.of();
    List<Row> kept =
        IntStream.range(0, elements.size())
            .mapToObj(
                i -> row.with(unnest.element(), elements.get(i)).with(unnest.offset(), (long) i))
            .filter(it -> holds(unnest.condition(), it))
            .toList();
    return kept.isEmpty() && unnest.outer() ? Stream.of(row) : kept.stream();
  }

  private Object in(ApplyIn in, Row row) {
    Expr equal = Expressions.test(Operators.EQUAL, in.value(), in.candidate());
    List<Column> candidate = List.of(in.candidate());
    List<Object> answers =
        rows(in.subquery(), row).map(it -> value(equal, row.with(candidate, it))).toList();
    if (answers.contains(true)) {
      return true;
    }
    return answers.contains(null) ? null : Boolean.FALSE;
  }

  private static int compare(Sort sort, Row a, Row b) {
    for (SortKey key : sort.keys()) {
      List<Column> column = Lists.filter(Relations.columns(sort), it -> it.id() == key.column());
      FlatVector pair =
          Vector.of(column.getFirst().type(), Lists.concat(a.get(column), b.get(column)));
      int order = key.compare(pair, 0, pair, 1);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /// A conjunct that is NULL shields those after it, as one that is FALSE does.
  private boolean holds(Expr condition, Row row) {
    return Expressions.conjuncts(condition).stream()
        .allMatch(it -> Objects.equals(value(it, row), true));
  }

  private List<Object> values(List<Expr> expressions, Row row) {
    return Lists.map(expressions, it -> value(it, row));
  }

  private Object value(Expr expression, Row row) {
    Expr bound =
        Expressions.rewrite(
            expression,
            it ->
                it instanceof Column(int id, Type type)
                    ? new Literal(row.values().get(id), type)
                    : it);
    return Evaluator.constant(bound, environment).value();
  }
}
