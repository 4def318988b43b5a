package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Ordering;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Binds one subquery in an expression. Its result is a [Deferred] column.
final class SubqueryBinder {
  private final ExpressionBinder binder;
  private final Analysis analysis;
  private final int firstMention;

  SubqueryBinder(ExpressionBinder binder) {
    this.binder = binder;
    this.analysis = binder.analysis();
    this.firstMention = analysis.mentionCount();
  }

  Expr scalar(SqlQuery query) {
    BoundQuery bound = oneColumn(query, "Scalar subquery");
    Column result = bound.columns().getFirst();
    if (hasOneRow(bound.relation())) {
      applyScalar(bound.relation(), List.of(result));
      return result;
    }
    Relation.Measure count = measure(Aggregation.of("count", List.of(), INT64), List.of());
    Relation.Measure value =
        measure(
            Aggregation.of("any_value", List.of(result.type()), result.type()), List.of(result));
    applyScalar(
        new Relation.Aggregate(bound.relation(), List.of(), List.of(count, value)),
        List.of(count.column(), value.column()));
    Literal message = Exprs.string("Scalar subquery produced more than one element");
    return Expr.call(
        Operators.CASE,
        result.type(),
        Expr.call(Operators.GREATER, BOOL, count.column(), Exprs.integer(1)),
        Expr.call("error", result.type(), message),
        value.column());
  }

  Expr array(SqlQuery query) {
    BoundQuery bound = oneColumn(query, "ARRAY subquery");
    List<Column> inputs = new ArrayList<>(bound.columns());
    ArrayType type = Types.arrayOf(inputs.getFirst().type());
    List<SortKey> order = new ArrayList<>();
    for (Ordering key : bound.order()) {
      order.add(key.at(inputs.size()));
      inputs.add(key.column());
    }
    Relation.Measure elements =
        measure(
            new Aggregation(
                "array_agg", Exprs.types(inputs), 1, type, false, false, order, Long.MAX_VALUE),
            inputs);
    applyScalar(
        new Relation.Aggregate(bound.relation(), List.of(), List.of(elements)),
        List.of(elements.column()));
    return Expr.call(Operators.COALESCE, type, elements.column(), new Literal(List.of(), type));
  }

  Expr exists(SqlQuery query) {
    Relation subquery = analysis.query(query, binder.scope()).relation();
    Column mark = analysis.newColumn("exists", BOOL);
    binder
        .deferred()
        .subquery(
            List.of(mark), inputs(), input -> new Relation.ApplyExists(input, subquery, mark));
    return mark;
  }

  Expr in(Typed value, SqlQuery query) {
    BoundQuery bound = oneColumn(query, "Subquery of type IN");
    Typed found = new Typed.Fixed(bound.columns().getFirst());
    Type type =
        Supertypes.of(List.of(value, found))
            .filter(Types::isEquatable)
            .orElseThrow(
                () ->
                    invalidQuery(
                        "Cannot execute IN subquery with uncomparable types %s and %s"
                            .formatted(value.type(), found.type())));
    RelationBuilder rows = RelationBuilder.over(analysis, new Deferred(analysis), bound);
    Column candidate = rows.column("candidate", binder.coercions().coerce(found, type));
    Relation subquery = rows.relation();
    Column sought = binder.deferred().alias("", binder.coercions().coerce(value, type));
    Column mark = analysis.newColumn("in", BOOL);
    binder
        .deferred()
        .subquery(
            List.of(mark),
            Stream.concat(Stream.of(sought), inputs().stream()).toList(),
            input -> new Relation.ApplyIn(input, sought, subquery, candidate, mark));
    return mark;
  }

  private BoundQuery oneColumn(SqlQuery query, String kind) {
    BoundQuery bound = analysis.query(query, binder.scope());
    if (bound.outputs().size() > 1) {
      throw invalidQuery(
          kind
              + " cannot have more than one column unless using SELECT AS STRUCT to build STRUCT"
              + " values");
    }
    return bound;
  }

  private void applyScalar(Relation subquery, List<Column> outputs) {
    // A subquery mentions its own aggregates, and must not wait for itself.
    List<Column> inputs = inputs().stream().filter(column -> !outputs.contains(column)).toList();
    binder.deferred().subquery(outputs, inputs, input -> new Relation.ApplyScalar(input, subquery));
  }

  private List<Column> inputs() {
    return analysis.mentionedSince(firstMention);
  }

  private Relation.Measure measure(Aggregation aggregation, List<Column> inputs) {
    Column column = analysis.newColumn(aggregation.function(), aggregation.type());
    return new Relation.Measure(column, aggregation, inputs);
  }

  private static boolean hasOneRow(Relation relation) {
    return switch (relation) {
      case Relation.Project project -> hasOneRow(project.input());
      case Relation.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Relation.Values values -> values.rows().size() == 1;
      default -> false;
    };
  }
}
