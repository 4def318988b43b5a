package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Manipulation;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;

/// The columns that an INSERT names, and how values for them become a whole row of the table.
final class WrittenRow {
  private final Environment environment;
  private final List<TableColumn> named;

  /// No `names` means all the visible columns.
  WrittenRow(Analysis analysis, Layout layout, List<Identifier> names) {
    this.environment = analysis.context().environment();
    this.named =
        names.isEmpty() ? layout.columns() : Layouts.select(nameable(layout), names, "INSERT");
  }

  /// The columns that DML may give a value.
  static List<TableColumn> nameable(Layout layout) {
    return byIngestionTime(layout)
        ? Lists.concat(layout.columns(), List.of(HiddenColumns.INGESTION_TIME))
        : layout.columns();
  }

  /// The columns that a copy or a new version of a row must have.
  static List<TableColumn> stored(Layout layout) {
    return layout.primaryKey().isEmpty()
        ? nameable(layout)
        : Lists.concat(nameable(layout), List.of(HiddenColumns.SEQUENCE));
  }

  /// The step that writes rows which have these columns.
  static Step.Write write(
      TableName table, Layout layout, List<TableColumn> columns, Step.Removes removes) {
    return new Step.Write(
        table.dataset(), layout, Lists.filter(columns, HiddenColumns::isHidden), removes);
  }

  static boolean byIngestionTime(Layout layout) {
    return layout.partitioning() != null && layout.partitioning().byIngestionTime();
  }

  List<Field> targets() {
    return Lists.map(named, TableColumn::field);
  }

  /// A value for each target.
  List<Expr> bind(Manipulation.Row row, ExpressionBinder binder) {
    checkWidth(row.cells().size(), row.position());
    List<Expr> values = new ArrayList<>(named.size());
    for (TableColumn target : named) {
      SqlExpression value = row.cells().get(values.size()).value();
      values.add(
          value == null
              ? defaultOf(target)
              : binder.bindAs(
                  value, target.type(), found -> mismatch("Value", found, target.field())));
    }
    return values;
  }

  /// The same from values that are bound already, as those of INSERT ROW are.
  List<Expr> convert(List<Expr> row, Coercions coercions, Position position) {
    checkWidth(row.size(), position);
    List<Expr> values = new ArrayList<>(named.size());
    for (TableColumn target : named) {
      Typed value = new Typed.Fixed(row.get(values.size()));
      if (!Coercions.allows(value, target.type())) {
        throw invalidQuery(mismatch("Value", value.type(), target.field())).at(position);
      }
      values.add(coercions.coerce(value, target.type()));
    }
    return values;
  }

  /// A value for each of `columns`: the one given for it as a target, or else its default.
  List<Expr> complete(List<TableColumn> columns, List<? extends Expr> given) {
    return Lists.map(
        columns,
        column -> named.contains(column) ? given.get(named.indexOf(column)) : defaultOf(column));
  }

  static String mismatch(String source, Type found, Field target) {
    return "%s has type %s which cannot be inserted into column %s, which has type %s"
        .formatted(source, found, target.name(), target.type());
  }

  private Expr defaultOf(TableColumn column) {
    return column.equals(HiddenColumns.INGESTION_TIME)
        ? Expr.call("current_timestamp", column.type())
        : ColumnDefaults.of(column.field(), environment);
  }

  private void checkWidth(int width, Position position) {
    if (width != named.size()) {
      throw invalidQuery(
              "Inserted row has wrong column count; Has %d, expected %d"
                  .formatted(width, named.size()))
          .at(position);
    }
  }
}
