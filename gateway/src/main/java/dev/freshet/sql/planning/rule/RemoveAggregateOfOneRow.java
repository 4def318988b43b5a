package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Removes a scalar subquery's check for a second row where there is always exactly one.
///
///     before: Aggregate[n := count(), v := any_value(s)] <- Aggregate[s := sum(x)] <- input
///     after:  Project[n := 1, v := s] <- Aggregate[s := sum(x)] <- input
final class RemoveAggregateOfOneRow implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Aggregate(Relation input, List<Column> keys, List<Measure> measures))
        || !keys.isEmpty()) {
      return Optional.empty();
    }
    if (measures.isEmpty()) {
      return Optional.of(Relations.ONE_ROW);
    }
    if (!Relations.hasOneRow(input)) {
      return Optional.empty();
    }
    List<Assignment> assignments = new ArrayList<>();
    for (Measure measure : measures) {
      String function = measure.aggregation().function();
      if (function.equals("count") && measure.inputs().isEmpty()) {
        assignments.add(new Assignment(measure.column(), new Literal(1L, ScalarType.INT64)));
      } else if (function.equals("any_value") && measure.inputs().size() == 1) {
        assignments.add(new Assignment(measure.column(), measure.inputs().getFirst()));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new Project(input, assignments));
  }
}
