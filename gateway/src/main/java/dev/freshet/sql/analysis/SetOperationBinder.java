package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.WindowCall;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.SqlQuery.Combination;
import dev.freshet.sql.syntax.SqlQuery.SetOperator;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Binds UNION, INTERSECT and EXCEPT. The DISTINCT forms group a union, a semi join or an anti
/// join. INTERSECT ALL and EXCEPT ALL number the copies of each row, and join on that too.
///
/// @param places where each input is
record SetOperationBinder(Analysis analysis, Combination operation, List<Position> places) {
  BoundQuery combine(List<BoundQuery> written) {
    SqlQuery.ByName byName = operation.byName();
    List<BoundQuery> inputs =
        byName == null ? written : new NameMatching(analysis, byName).align(written);
    checkWidths(inputs);
    BoundQuery first = inputs.getFirst();
    List<Type> types =
        IntStream.range(0, first.outputs().size()).mapToObj(i -> commonType(inputs, i)).toList();
    if (operation.distinct() || operation.operator() != SetOperator.UNION) {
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

  private void checkWidths(List<BoundQuery> inputs) {
    int expected = inputs.getFirst().outputs().size();
    for (int i = 1; i < inputs.size(); i++) {
      int found = inputs.get(i).outputs().size();
      if (found != expected) {
        throw invalidQuery(
                "Queries in %s have mismatched column count; query 1 has %d, query %d has %d"
                    .formatted(name(), expected, i + 1, found))
            .at(places.get(i));
      }
    }
  }

  private Type commonType(List<BoundQuery> inputs, int column) {
    List<Typed> values = inputs.stream().map(input -> input.outputs().get(column).value()).toList();
    return Supertypes.of(values)
        .orElseThrow(
            () ->
                invalidQuery(
                        "Column %d in %s has incompatible types: %s"
                            .formatted(column + 1, name(), Supertypes.describe(values)))
                    .at(places.get(1)));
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
      Relation rows = other.relation();
      if (!operation.distinct()) {
        Column copy = analysis.newColumn("copy", INT64);
        Column otherCopy = analysis.newColumn("copy", INT64);
        relation = numbered(relation, left, copy);
        rows = numbered(rows, other.columns(), otherCopy);
        same.add(Expressions.test(Operators.EQUAL, copy, otherCopy));
      }
      relation = new Relation.Join(kind, relation, rows, Expressions.and(same));
    }
    return new BoundQuery(relation, first.outputs(), false, List.of());
  }

  private static Relation numbered(Relation rows, List<Column> columns, Column number) {
    return new Relation.Window(
        rows,
        columns.stream().distinct().toList(),
        List.of(),
        List.of(new Relation.Analytic(number, WindowCall.rowNumber(), List.of())));
  }

  private String name() {
    return operation.operator() + (operation.distinct() ? " DISTINCT" : " ALL");
  }
}
