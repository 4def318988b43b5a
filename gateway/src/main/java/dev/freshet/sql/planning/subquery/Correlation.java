package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import java.util.BitSet;
import java.util.List;

/// The outer columns that a subquery may name.
record Correlation(List<Column> columns, BitSet ids) {
  Correlation(Relation outer) {
    this(Relations.columns(outer));
  }

  Correlation(List<Column> columns) {
    this(columns, Expressions.columnIds(columns));
  }

  /// Whether a node itself names one.
  boolean isAt(Relation node) {
    return Relations.namedIds(node).intersects(ids);
  }

  /// Whether a node or any below it names one.
  boolean isIn(Relation relation) {
    return Relations.contains(relation, this::isAt);
  }

  /// Those that a relation names.
  Correlation namedIn(Relation relation) {
    BitSet named = new BitSet();
    collect(relation, named);
    return new Correlation(Lists.filter(columns, column -> named.get(column.id())));
  }

  private static void collect(Relation relation, BitSet named) {
    named.or(Relations.namedIds(relation));
    Relations.inputs(relation).forEach(input -> collect(input, named));
  }
}
