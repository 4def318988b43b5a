package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Makes a table that is written as a union of rows one source, rather than a stage a row.
///
///     before: UnionAll[u := a | b] <- Values[a: (1)], Values[b: (2)]
///     after:  Values[u: (1), (2)]
final class MergeUnionOfValues implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof UnionAll union)) {
      return Optional.empty();
    }
    List<List<Expr>> rows = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      if (!(union.inputs().get(i) instanceof Values values)) {
        return Optional.empty();
      }
      for (List<Expr> row : values.rows()) {
        Map<Column, Expr> known = Lists.zip(values.columns(), row);
        List<Expr> chosen = Lists.map(union.sources().get(i), it -> known.getOrDefault(it, it));
        if (!chosen.stream().allMatch(Literal.class::isInstance)) {
          return Optional.empty();
        }
        rows.add(chosen);
      }
    }
    return Optional.of(new Values(union.columns(), rows));
  }
}
