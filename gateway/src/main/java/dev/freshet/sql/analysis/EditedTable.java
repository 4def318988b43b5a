package dev.freshet.sql.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.analysis.FromBinder.Source;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.FromItem.JoinItem;
import dev.freshet.sql.syntax.FromItem.JoinOperator;
import dev.freshet.sql.syntax.FromItem.PathItem;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The target of an UPDATE, a DELETE or a MERGE, read with each row's address and with the hidden
/// columns that a new version of the row must keep.
final class EditedTable {
  private final FromBinder from;
  private final Entity.Table table;
  private final Path path;
  private final Identifier alias;
  private final List<TableColumn> columns;
  private final Relation.Scan scan;
  private final Source source;

  EditedTable(Analysis analysis, Path path, @Nullable Identifier alias) {
    this.from = new FromBinder(analysis, new Deferred(analysis), Scope.EMPTY);
    this.table = TableDraft.table(analysis.names(), path, "change the rows of");
    this.path = path;
    this.alias = requireNonNullElse(alias, new Identifier(path.position(), path.parts().getLast()));
    this.columns = WrittenRow.stored(table.layout());
    List<TableColumn> extra =
        Lists.concat(
            Lists.filter(columns, HiddenColumns::isHidden), List.of(HiddenColumns.ADDRESS));
    TableBinder.Scanned scanned = new TableBinder(analysis).scan(table, extra);
    this.scan = (Relation.Scan) scanned.query().relation();
    this.source = from.source(scanned, this.alias);
  }

  FromBinder from() {
    return from;
  }

  Layout layout() {
    return table.layout();
  }

  Identifier alias() {
    return alias;
  }

  /// What a written row has: the layout's columns, then hidden ones.
  List<TableColumn> columns() {
    return columns;
  }

  /// The values that a row of the table has for [#columns].
  List<Column> old() {
    return scan.columns().subList(0, columns.size());
  }

  Column address() {
    return scan.columns().getLast();
  }

  Source source() {
    return source;
  }

  /// Joins the table, on the left, to `item`, which has been bound to `right`.
  Source join(JoinOperator operator, FromItem item, Source right, @Nullable SqlExpression on) {
    FromItem left = new PathItem(path.position(), path, alias, null, null, null);
    var join = new JoinItem(item.position(), operator, left, item, on, List.of());
    return new JoinBinder(from, join, source).joinTo(right);
  }

  ExpressionBinder binder(Scope scope, String clause) {
    return new ExpressionBinder(from.analysis(), scope, from.deferred(), clause, null);
  }

  /// The statement that makes `edits`, from [RowEdits].
  ///
  /// @param onceEach whether it is an error to remove a row twice
  /// @param mustStayAbsent a condition on the table's columns alone
  BoundManipulation edit(
      String statementType, BoundQuery edits, boolean onceEach, @Nullable Expr mustStayAbsent) {
    var write =
        WrittenRow.write(
            table.name(),
            table.layout(),
            columns,
            onceEach ? Step.Removes.ROWS_ONCE_EACH : Step.Removes.ROWS);
    return new BoundManipulation.Write(
        statementType,
        scan.table(),
        Results.finish(from.analysis(), edits),
        write,
        mustStayAbsent == null ? null : new Relation.Filter(scan, mustStayAbsent));
  }
}
