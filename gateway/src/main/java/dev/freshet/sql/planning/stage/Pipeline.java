package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.storage.segment.SegmentSplit;
import java.util.ArrayList;
import java.util.List;

/// A stage that is still being built. It turns the ids of columns into their positions.
final class Pipeline {
  private final Placement placement;
  private final Source source;
  private final List<SegmentSplit> splits;
  private final List<Step> steps = new ArrayList<>();
  private final List<Relation> nodes = new ArrayList<>();
  private List<Column> layout;

  Pipeline(
      Placement placement,
      Source source,
      List<SegmentSplit> splits,
      Relation node,
      List<Column> layout) {
    this.placement = placement;
    this.source = source;
    this.splits = splits;
    this.layout = layout;
    nodes.add(node);
  }

  /// The columns that the last step gives, in order.
  List<Column> layout() {
    return layout;
  }

  /// Adds a step that gives `columns`.
  Pipeline add(Step step, List<Column> columns) {
    steps.add(step);
    layout = columns;
    return this;
  }

  /// Notes a node that this stage carries out, for EXPLAIN.
  Pipeline noting(Relation node) {
    nodes.add(node);
    return this;
  }

  /// Makes the rows exactly `values`, as `columns`.
  Pipeline project(List<? extends Expr> values, List<Column> columns) {
    List<Expr> expressions = Lists.map(values, value -> bind(value, layout));
    if (values.equals(layout)) {
      layout = columns;
      return this;
    }
    if (!steps.isEmpty()
        && steps.getLast() instanceof Step.Project(List<Expr> computed)
        && expressions.stream().allMatch(Column.class::isInstance)
        && expressions.stream().distinct().count() == expressions.size()) {
      steps.removeLast();
      expressions = Lists.map(expressions, it -> computed.get(((Column) it).id()));
    }
    return add(new Step.Project(expressions), columns);
  }

  Pipeline keep(List<Column> columns) {
    return project(columns, columns);
  }

  Placement placement() {
    return placement;
  }

  CutStage finish(int id, Placement where, List<Integer> outputs) {
    return new CutStage(new Stage(id, where, source, steps, outputs), splits, nodes);
  }

  static Expr bind(Expr expression, List<Column> layout) {
    return Expressions.rewrite(
        expression,
        node ->
            node instanceof Column it ? new Column(position(it.id(), layout), it.type()) : node);
  }

  static List<Integer> positions(List<Column> columns, List<Column> layout) {
    return Lists.map(columns, column -> position(column.id(), layout));
  }

  static int position(int id, List<Column> layout) {
    for (int position = 0; position < layout.size(); position++) {
      if (layout.get(position).id() == id) {
        return position;
      }
    }
    throw new IllegalStateException("Column " + id + " is not among " + layout);
  }
}
