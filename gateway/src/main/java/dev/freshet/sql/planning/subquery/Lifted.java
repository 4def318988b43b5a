package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// A subquery as a relation that names no outer column, and the conjuncts that were taken out of
/// its filters to make it so.
record Lifted(Relation relation, List<Expr> conjuncts) {
  /// Empty if an outer column is named anywhere but in a filter, or if what lies above that filter
  /// would change, or might fail, on seeing the rows that it drops.
  static Optional<Lifted> from(Relation relation, Correlation outer) {
    if (!outer.isIn(relation)) {
      return Optional.of(new Lifted(relation, List.of()));
    }
    return switch (relation) {
      case Filter(Relation input, Expr condition) ->
          from(input, outer).map(lifted -> lifted.filter(condition, outer));
      case Join(JoinKind kind, Relation left, Relation right, Expr condition)
          when kind == JoinKind.INNER ->
          from(left, outer)
              .flatMap(first -> from(right, outer).map(first::crossJoin))
              .map(lifted -> lifted.filter(condition, outer));
      case Project project when isBlindTo(project, outer) ->
          from(project.input(), outer).map(lifted -> lifted.project(project.assignments(), outer));
      case Join join when !join.kind().emitsBuildRows() -> throughFirstInput(relation, outer);
      case Sort _, Unnest _, ApplyScalar _, ApplyExists _, ApplyIn _ ->
          throughFirstInput(relation, outer);
      default -> Optional.empty();
    };
  }

  private static Optional<Lifted> throughFirstInput(Relation node, Correlation outer) {
    List<Relation> inputs = Relations.inputs(node);
    if (!isBlindTo(node, outer)
        || (inputs.size() > 1
            && Relations.contains(inputs.getLast(), it -> !isBlindTo(it, outer)))) {
      return Optional.empty();
    }
    return from(inputs.getFirst(), outer)
        .map(lifted -> new Lifted(Relations.withInput(node, lifted.relation), lifted.conjuncts));
  }

  private static boolean isBlindTo(Relation node, Correlation outer) {
    return !outer.isAt(node) && Relations.expressions(node).stream().allMatch(Descent::movesFreely);
  }

  private Lifted filter(Expr condition, Correlation outer) {
    Predicate<Expr> isLocal = conjunct -> !Expressions.names(conjunct, outer.ids());
    Descent descent =
        conjuncts.isEmpty()
            ? Descent.pastAllRows(condition, isLocal)
            : Descent.pastSomeRows(condition, isLocal);
    return new Lifted(
        Relations.filter(relation, descent.moved()), Lists.concat(conjuncts, descent.stayed()));
  }

  private Lifted crossJoin(Lifted right) {
    return new Lifted(
        new Join(JoinKind.INNER, relation, right.relation, Expr.TRUE),
        Lists.concat(conjuncts, right.conjuncts));
  }

  private Lifted project(List<Assignment> assignments, Correlation outer) {
    List<Column> inner =
        Lists.filter(
            Expressions.columns(Expressions.and(conjuncts)), it -> !outer.ids().get(it.id()));
    return new Lifted(
        new Project(relation, Lists.union(assignments, Relations.passThrough(inner))), conjuncts);
  }
}
