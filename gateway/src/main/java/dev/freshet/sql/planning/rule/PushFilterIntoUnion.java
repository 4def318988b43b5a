package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Filters each input of a union.
///
///     before: Filter[u > 1] <- UnionAll[u := a | b] <- left, right
///     after:  UnionAll[u := a | b] <- Filter[a > 1] <- left, Filter[b > 1] <- right
final class PushFilterIntoUnion implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(UnionAll union, Expr condition))) {
      return Optional.empty();
    }
    return Descent.pastAllRows(condition, _ -> true).rebuild(moved -> filterInputs(union, moved));
  }

  private static Relation filterInputs(UnionAll union, Expr condition) {
    List<Relation> inputs = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      Map<Column, Column> sources = Lists.zip(union.columns(), union.sources().get(i));
      inputs.add(new Filter(union.inputs().get(i), Expressions.substitute(condition, sources)));
    }
    return Relations.withInputs(union, inputs);
  }
}
