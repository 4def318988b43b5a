package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.analysis.FromBinder.Source;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.FromItem.JoinOperator;
import dev.freshet.sql.syntax.Manipulation;
import java.util.List;

/// Binds DML.
record ManipulationBinder(Analysis analysis) {
  BoundManipulation bind(Manipulation statement) {
    return switch (statement) {
      case Manipulation.InsertValues insert ->
          new InsertBinder(analysis, insert.table(), insert.columns()).values(insert.rows());
      case Manipulation.InsertQuery insert ->
          new InsertBinder(analysis, insert.table(), insert.columns()).query(insert.query());
      case Manipulation.Update update -> update(update);
      case Manipulation.Delete delete -> delete(delete);
      case Manipulation.Merge merge -> new MergeBinder(analysis, merge).bind();
      case Manipulation.Truncate truncate ->
          new BoundManipulation.Truncate(
              TableDraft.table(analysis.names(), truncate.table(), "truncate"));
    };
  }

  private BoundManipulation update(Manipulation.Update update) {
    var target = new EditedTable(analysis, update.table(), update.alias());
    FromItem from = update.from();
    Source rows =
        from == null
            ? target.source()
            : target.join(JoinOperator.CROSS, from, target.from().bind(from), null);
    Expr condition = target.binder(rows.scope(), "WHERE clause").condition(update.where());
    List<Expr> written = new Assignments(target, rows.scope()).bind(update.assignments());
    var action = new RowEdits.Action(condition, true, written);
    return target.edit(
        "UPDATE", new RowEdits(target).apply(rows.rows(), List.of(action)), true, null);
  }

  private BoundManipulation delete(Manipulation.Delete delete) {
    var target = new EditedTable(analysis, delete.table(), delete.alias());
    Source rows = target.source();
    Expr condition = target.binder(rows.scope(), "WHERE clause").condition(delete.where());
    var action = new RowEdits.Action(condition, true, null);
    return target.edit(
        "DELETE", new RowEdits(target).apply(rows.rows(), List.of(action)), false, null);
  }
}
