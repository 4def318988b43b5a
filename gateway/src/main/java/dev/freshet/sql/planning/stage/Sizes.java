package dev.freshet.sql.planning.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relations;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/// What each node of a plan would put into an exchange: only the columns that are needed above it.
final class Sizes {
  private final Estimator estimator;
  private final IdentityHashMap<Relation, BitSet> needs = new IdentityHashMap<>();
  private final Map<Column, Scan> origins = new HashMap<>();

  Sizes(Estimator estimator, Relation root, List<Column> outputs) {
    this.estimator = estimator;
    visit(root, Expressions.columnIds(outputs));
  }

  List<Column> neededColumns(Relation node) {
    BitSet needed = requireNonNull(needs.get(node));
    return Lists.filter(Relations.columns(node), column -> needed.get(column.id()));
  }

  double bytes(Relation node) {
    return estimator.rows(node) * rowBytes(neededColumns(node));
  }

  double rowBytes(List<Column> columns) {
    return columns.stream().mapToDouble(it -> estimator.valueBytes(it, origins.get(it))).sum();
  }

  private void visit(Relation node, BitSet needed) {
    needs.put(node, needed);
    if (node instanceof Scan scan) {
      scan.columns().forEach(column -> origins.put(column, scan));
    }
    BitSet below = neededBelow(node, needed);
    Relations.inputs(node).forEach(input -> visit(input, below));
  }

  /// What a node needs of its inputs, to give the `needed` columns.
  static BitSet neededBelow(Relation node, BitSet needed) {
    if (node instanceof Project project) {
      List<Assignment> kept =
          Lists.filter(project.assignments(), it -> needed.get(it.column().id()));
      return Expressions.columnIds(Lists.map(kept, Assignment::value));
    }
    BitSet used = Relations.namedIds(node);
    if (!Relations.visibleInputs(node).isEmpty()) {
      used.or(needed);
    }
    return used;
  }
}
