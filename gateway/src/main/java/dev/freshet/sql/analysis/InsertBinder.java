package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Manipulation;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;

/// Binds INSERT to rows that have all of the table's columns, NULL where it names none.
final class InsertBinder {
  private final Analysis analysis;
  private final Entity.Table table;
  private final List<Field> targets;

  InsertBinder(Analysis analysis, Path path, List<Identifier> names) {
    if (!(analysis.names().find(path) instanceof Entity.Table found)) {
      throw invalidQuery("Cannot insert into " + path + ", which is a view").at(path.position());
    }
    this.analysis = analysis;
    this.table = found;
    List<TableColumn> columns = found.layout().columns();
    this.targets =
        (names.isEmpty() ? columns : Layouts.select(columns, names, "INSERT"))
            .stream().map(TableColumn::field).toList();
  }

  BoundStatement values(List<Manipulation.Row> rows) {
    Deferred deferred = new Deferred(analysis);
    var binder = new ExpressionBinder(analysis, Scope.EMPTY, deferred, "INSERT VALUES", null);
    List<List<Expr>> plain = new ArrayList<>();
    List<BoundQuery> inputs = new ArrayList<>();
    for (Manipulation.Row row : rows) {
      List<Expr> values = row(row, binder);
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

  BoundStatement query(SqlQuery query) {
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
        throw invalidQuery(mismatch("Query column " + (i + 1), value.type(), targets.get(i)));
      }
    }
    BoundQuery converted =
        Results.convert(analysis, rows, targets.stream().map(Field::type).toList());
    return Results.rename(converted, targets.stream().map(Field::name).toList());
  }

  private List<Expr> row(Manipulation.Row row, ExpressionBinder binder) {
    if (row.cells().size() != targets.size()) {
      throw invalidQuery(
              "Inserted row has wrong column count; Has %d, expected %d"
                  .formatted(row.cells().size(), targets.size()))
          .at(row.position());
    }
    List<Expr> values = new ArrayList<>(targets.size());
    for (Field target : targets) {
      SqlExpression value = row.cells().get(values.size()).value();
      values.add(
          value == null
              ? new Literal(null, target.type())
              : binder.bindAs(value, target.type(), found -> mismatch("Value", found, target)));
    }
    return values;
  }

  private BoundQuery withSubqueries(List<Expr> values, Deferred deferred) {
    RelationBuilder row = RelationBuilder.oneRow(analysis, deferred);
    return row.finish(outputs(values.stream().map(value -> row.column("", value)).toList()), false);
  }

  private BoundStatement insert(BoundQuery given) {
    RelationBuilder rows = RelationBuilder.over(analysis, new Deferred(analysis), given);
    List<Column> columns = given.columns();
    List<Output> outputs = new ArrayList<>();
    for (TableColumn column : table.layout().columns()) {
      int index = targets.indexOf(column.field());
      Expr value = index < 0 ? new Literal(null, column.type()) : columns.get(index);
      outputs.add(Output.of(column.name(), rows.column(column.name(), value)));
    }
    return new BoundManipulation.Insert(
        table, Results.finish(analysis, rows.finish(outputs, false)));
  }

  private static List<Output> outputs(List<Column> columns) {
    return columns.stream().map(column -> Output.of("", column)).toList();
  }

  private static String mismatch(String source, Type found, Field target) {
    return "%s has type %s which cannot be inserted into column %s, which has type %s"
        .formatted(source, found, target.name(), target.type());
  }
}
