package dev.freshet.sql.planning.rule;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Puts a projection's values in place of its columns.
record Inlining(Map<Column, Expr> definitions) {
  /// Without a bound, a chain of projections that each use a column twice doubles at every link.
  private static final int MAX_REPEATED_NODES = 200;

  static Inlining of(Project project) {
    return new Inlining(Relations.definitions(project));
  }

  /// Whether, in these expressions, it repeats no volatile value and not too much else.
  boolean suits(List<Expr> expressions) {
    List<Column> uses = new ArrayList<>();
    expressions.forEach(expression -> Expressions.forEachColumn(expression, uses::add));
    Set<Column> seen = new HashSet<>();
    int repeated = 0;
    for (Column column : uses) {
      if (definitions.get(column) instanceof Call value && !seen.add(column)) {
        repeated += Expressions.size(value);
        if (repeated > MAX_REPEATED_NODES || Traits.isVolatile(value)) {
          return false;
        }
      }
    }
    return true;
  }

  Expr applyTo(Expr expression) {
    return Expressions.substitute(expression, definitions);
  }
}
