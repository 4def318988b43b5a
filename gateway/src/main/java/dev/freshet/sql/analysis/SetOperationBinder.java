package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.BOOL;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.SqlQuery.QueryBody;
import dev.freshet.sql.syntax.SqlQuery.SetOperation;
import dev.freshet.sql.syntax.SqlQuery.SetOperator;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Binds UNION, INTERSECT and EXCEPT. The DISTINCT forms group a union, a semi join or an anti
/// join.
record SetOperationBinder(Analysis analysis, SetOperation operation) {
  BoundQuery bind(Scope scope) {
    if (operation.operator() != SetOperator.UNION && !operation.distinct()) {
      throw notImplemented(name()).at(operation.position());
    }
    List<BoundQuery> inputs = inputs(scope);
    BoundQuery first = inputs.getFirst();
    List<Type> types =
        IntStream.range(0, first.outputs().size()).mapToObj(i -> commonType(inputs, i)).toList();
    if (operation.distinct()) {
      types.forEach(type -> Types.checkGroupable(type, name()));
    }
    List<BoundQuery> converted =
        inputs.stream().map(input -> Results.convert(analysis, input, types)).toList();
    BoundQuery combined =
        operation.operator() == SetOperator.UNION ? unionAll(analysis, converted) : join(converted);
    Relation relation =
        operation.distinct()
            ? new Relation.Aggregate(
                combined.relation(), combined.columns().stream().distinct().toList(), List.of())
            : combined.relation();
    return new BoundQuery(relation, combined.outputs(), first.valueTable(), List.of());
  }

  /// The inputs have the same types, and the first gives the names.
  static BoundQuery unionAll(Analysis analysis, List<BoundQuery> inputs) {
    List<Output> outputs =
        inputs.getFirst().outputs().stream()
            .map(o -> Output.of(o.name(), analysis.newColumn(o.name(), o.column().type())))
            .toList();
    Relation union =
        new Relation.UnionAll(
            inputs.stream().map(BoundQuery::relation).toList(),
            inputs.stream().map(BoundQuery::columns).toList(),
            outputs.stream().map(Output::column).toList());
    return new BoundQuery(union, outputs, false, List.of());
  }

  private List<BoundQuery> inputs(Scope scope) {
    List<BoundQuery> inputs = new ArrayList<>();
    for (QueryBody body : operation.inputs()) {
      inputs.add(new QueryBinder(analysis).body(body, scope));
      int expected = inputs.getFirst().outputs().size();
      int found = inputs.getLast().outputs().size();
      if (found != expected) {
        throw invalidQuery(
                "Queries in %s have mismatched column count; query 1 has %d, query %d has %d"
                    .formatted(name(), expected, inputs.size(), found))
            .at(body.position());
      }
    }
    return inputs;
  }

  private Type commonType(List<BoundQuery> inputs, int column) {
    List<Typed> values = inputs.stream().map(input -> input.outputs().get(column).value()).toList();
    return Supertypes.of(values)
        .orElseThrow(
            () ->
                invalidQuery(
                        "Column %d in %s has incompatible types: %s"
                            .formatted(column + 1, name(), Supertypes.describe(values)))
                    .at(operation.inputs().get(1).position()));
  }

  private BoundQuery join(List<BoundQuery> inputs) {
    JoinKind kind = operation.operator() == SetOperator.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
    BoundQuery first = inputs.getFirst();
    List<Column> left = first.columns();
    Relation relation = first.relation();
    for (BoundQuery other : inputs.subList(1, inputs.size())) {
      List<Expr> same = new ArrayList<>();
      for (Column right : other.columns()) {
        same.add(Expr.call(Operators.NOT_DISTINCT, BOOL, left.get(same.size()), right));
      }
      relation = new Relation.Join(kind, relation, other.relation(), Expressions.and(same));
    }
    return new BoundQuery(relation, first.outputs(), false, List.of());
  }

  private String name() {
    return operation.operator() + (operation.distinct() ? " DISTINCT" : " ALL");
  }
}
