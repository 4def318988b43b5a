package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relations;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Makes a projection of literals a row of values. Declines if there is anything left to compute.
///
///     before: Project[a := 1, b := 'x'] <- Values[one row, no columns]
///     after:  Values[a, b: (1, 'x')]
final class MergeProjectIntoValues implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Project(Values values, List<Assignment> assignments)
        && values.rows().size() == 1) {
      Map<Column, Expr> known = Lists.zip(values.columns(), values.rows().getFirst());
      List<Expr> row = Lists.map(assignments, it -> Expressions.substitute(it.value(), known));
      if (row.stream().allMatch(Literal.class::isInstance)) {
        return Optional.of(new Values(Relations.ownColumns(node), List.of(row)));
      }
    }
    return Optional.empty();
  }
}
