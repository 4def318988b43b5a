package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Manipulation;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;

/// Binds INSERT to rows that have all of the table's columns, with defaults where it names none.
final class InsertBinder {
  private final Analysis analysis;
  private final Entity.Table table;
  private final WrittenRow written;
  private final List<Field> targets;

  InsertBinder(Analysis analysis, Path path, List<Identifier> names) {
    this.analysis = analysis;
    this.table = TableDraft.table(analysis.names(), path, "insert into");
    this.written = new WrittenRow(analysis, table.layout(), names);
    this.targets = written.targets();
  }

  BoundManipulation values(List<Manipulation.Row> rows) {
    Deferred deferred = new Deferred(analysis);
    var binder = new ExpressionBinder(analysis, Scope.EMPTY, deferred, "INSERT VALUES", null);
    List<List<Expr>> plain = new ArrayList<>();
    List<BoundQuery> inputs = new ArrayList<>();
    for (Manipulation.Row row : rows) {
      List<Expr> values = written.bind(row, binder);
      if (values.stream().allMatch(value -> Expressions.columns(value).isEmpty())) {
        plain.add(values);
      } else {
        inputs.add(withSubqueries(values, deferred));
      }
    }
    if (!plain.isEmpty()) {
      List<Column> columns =
          targets.stream().map(field -> analysis.newColumn(field.name(), field.type())).toList();
      inputs.add(
          new BoundQuery(new Relation.Values(columns, plain), outputs(columns), false, List.of()));
    }
    return insert(
        inputs.size() == 1 ? inputs.getFirst() : SetOperationBinder.unionAll(analysis, inputs));
  }

  BoundManipulation query(SqlQuery query) {
    BoundQuery rows = analysis.query(query);
    boolean intoOneStruct = targets.size() == 1 && targets.getFirst().type() instanceof StructType;
    return insert(
        assign(analysis, intoOneStruct ? rows : Results.asColumns(analysis, rows), targets));
  }

  /// Converts a query's columns, by position, to those that they are written to.
  static BoundQuery assign(Analysis analysis, BoundQuery rows, List<Field> targets) {
    Results.checkWidth(rows, targets.size());
    for (int i = 0; i < targets.size(); i++) {
      Typed value = rows.outputs().get(i).value();
      if (!Coercions.allows(value, targets.get(i).type())) {
        throw invalidQuery(
            WrittenRow.mismatch("Query column " + (i + 1), value.type(), targets.get(i)));
      }
    }
    BoundQuery converted =
        Results.convert(analysis, rows, targets.stream().map(Field::type).toList());
    return Results.rename(converted, targets.stream().map(Field::name).toList());
  }

  private BoundQuery withSubqueries(List<Expr> values, Deferred deferred) {
    RelationBuilder row = RelationBuilder.oneRow(analysis, deferred);
    return row.finish(outputs(values.stream().map(value -> row.column("", value)).toList()), false);
  }

  private BoundManipulation insert(BoundQuery given) {
    RelationBuilder rows = RelationBuilder.over(analysis, new Deferred(analysis), given);
    List<TableColumn> columns = WrittenRow.nameable(table.layout());
    List<Output> outputs = new ArrayList<>();
    for (Expr value : written.complete(columns, given.columns())) {
      String name = columns.get(outputs.size()).name();
      outputs.add(Output.of(name, rows.column(name, value)));
    }
    return new BoundManipulation.Write(
        "INSERT",
        table,
        Results.finish(analysis, rows.finish(outputs, false)),
        WrittenRow.write(table.name(), table.layout(), columns, Step.Removes.NOTHING),
        null);
  }

  private static List<Output> outputs(List<Column> columns) {
    return columns.stream().map(column -> Output.of("", column)).toList();
  }
}
