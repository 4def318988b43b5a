package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// Joins rows to groups so that a row with no group gets the aggregates of no rows: a count of
/// zero, not the NULL that an outer join pads with.
final class MissingGroups {
  private MissingGroups() {}

  /// Each of `rows` with the measures of the one group, if any, that meets `condition`.
  static Relation join(Relation rows, Aggregate groups, Expr condition, ColumnIds ids) {
    List<Measure> measures = new ArrayList<>();
    List<Assignment> outputs = Relations.passThrough(Relations.columns(rows));
    for (Measure measure : groups.measures()) {
      Column column = measure.column();
      Literal ofNoRows = ofNoRows(measure.aggregation());
      if (ofNoRows.value() == null) {
        measures.add(measure);
        outputs.add(new Assignment(column, column));
      } else {
        Column padded = ids.copy(column);
        measures.add(new Measure(padded, measure.aggregation(), measure.inputs()));
        outputs.add(
            new Assignment(column, Expr.call(Operators.COALESCE, column.type(), padded, ofNoRows)));
      }
    }
    Relation right = new Aggregate(groups.input(), groups.keys(), measures);
    return new Project(new Join(JoinKind.LEFT, rows, right, condition), outputs);
  }

  private static Literal ofNoRows(Aggregation aggregation) {
    Vector value = AggregateFunctions.create(aggregation).result(0, 1, Allocator.HEAP);
    return new Literal(value.get(0), aggregation.type());
  }
}
