package dev.freshet.sql.relation;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import java.util.Map;

/// Replaces some columns with others, wherever a plan names them.
public record Renaming(Map<Column, Column> names) {
  public Relation applyTo(Relation relation) {
    Relation node =
        Relations.rewriteExpressions(
            Relations.rewriteInputs(relation, this::applyTo),
            expression -> Expressions.substitute(expression, names));
    return switch (node) {
      case Aggregate(Relation input, List<Column> keys, List<Measure> measures) ->
          new Aggregate(
              input,
              columns(keys),
              Lists.map(
                  measures,
                  it -> new Measure(it.column(), it.aggregation(), columns(it.inputs()))));
      case Project(Relation input, List<Assignment> assignments) ->
          new Project(
              input, Lists.map(assignments, it -> new Assignment(column(it.column()), it.value())));
      case Sort(Relation input, List<SortKey> keys) -> new Sort(input, Lists.map(keys, this::key));
      case UnionAll(List<Relation> inputs, List<List<Column>> sources, List<Column> columns) ->
          new UnionAll(inputs, Lists.map(sources, this::columns), columns);
      case Relation.Window it ->
          new Relation.Window(
              it.input(),
              columns(it.partition()),
              Lists.map(it.order(), this::key),
              Lists.map(
                  it.functions(),
                  each ->
                      new Relation.Analytic(each.column(), each.call(), columns(each.inputs()))));
      case ApplyIn it ->
          new ApplyIn(it.input(), it.value(), it.subquery(), column(it.candidate()), it.mark());
      default -> node;
    };
  }

  public List<Column> columns(List<Column> columns) {
    return Lists.map(columns, this::column);
  }

  private Column column(Column column) {
    return names.getOrDefault(column, column);
  }

  private SortKey key(SortKey key) {
    return names.keySet().stream()
        .filter(column -> column.id() == key.column())
        .map(column -> new SortKey(column(column).id(), key.descending(), key.nullsFirst()))
        .findFirst()
        .orElse(key);
  }
}
