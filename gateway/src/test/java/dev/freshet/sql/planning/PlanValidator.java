package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.rule.Rule;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.BitSet;
import java.util.List;

/// Checks what every rewrite must keep true of a plan.
final class PlanValidator {
  private PlanValidator() {}

  static void check(Class<?> rule, Relation before, Relation after) {
    String name = rule.getSimpleName();
    if (Rule.class.isAssignableFrom(rule)) {
      assertThat(Relations.columns(after).containsAll(Relations.columns(before)))
          .as("%s keeps the columns of %s", name, before)
          .isTrue();
    }
    BitSet lost = unbound(after, name);
    lost.andNot(unbound(before, name));
    assertThat(lost.isEmpty()).as("%s leaves %s unbound in %s", name, lost, after).isTrue();
  }

  /// Checks each node, and gives the ids of the columns that only an outer query could provide.
  private static BitSet unbound(Relation node, String rule) {
    checkNode(node, rule);
    BitSet unbound = Relations.namedIds(node);
    if (node instanceof Unnest) {
      unbound.andNot(Expressions.columnIds(Relations.ownColumns(node)));
    }
    List<Relation> inputs = Relations.inputs(node);
    inputs.forEach(input -> unbound.andNot(Relations.columnIds(input)));
    for (Relation input : inputs) {
      BitSet below = unbound(input, rule);
      if (node instanceof ApplyScalar || node instanceof ApplyExists || node instanceof ApplyIn) {
        below.andNot(Relations.columnIds(inputs.getFirst()));
      }
      unbound.or(below);
    }
    return unbound;
  }

  private static void checkNode(Relation node, String rule) {
    assertThat(Relations.columns(node)).as("columns after %s", rule).doesNotHaveDuplicates();
    // Resolving each call checks that its arguments still have the types of an overload.
    Relations.expressions(node).forEach(Traits::isVolatile);
    switch (node) {
      case Project project ->
          project
              .assignments()
              .forEach(it -> assertThat(it.value().type()).as(rule).isEqualTo(it.column().type()));
      case Filter filter ->
          assertThat(filter.condition().type()).as(rule).isEqualTo(ScalarType.BOOL);
      case UnionAll union ->
          union
              .sources()
              .forEach(it -> assertThat(types(it)).as(rule).isEqualTo(types(union.columns())));
      default -> {}
    }
  }

  private static List<Type> types(List<Column> columns) {
    return Lists.map(columns, Column::type);
  }
}
