package dev.freshet.server.statement;

import dev.freshet.engine.plan.Written;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundManipulation.Truncate;
import dev.freshet.sql.analysis.BoundManipulation.Write;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.relation.Relation;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What DML does: the workers write files and find positions, and one commit applies both.
record Manipulations(Workspace workspace, Queries queries) {
  Execution run(BoundManipulation statement) {
    return switch (statement) {
      case Write write -> write(write);
      case Truncate truncate ->
          Execution.committed(
              truncate,
              workspace.commit(
                  truncate.table().name().dataset(), it -> truncate(it, truncate.table())));
    };
  }

  private Effect truncate(Transaction dataset, Entity.Table table) {
    DatasetName name = table.name().dataset();
    if (workspace.isInTransaction(name)) {
      // It must not remove rows that the transaction never saw.
      dataset.requireNoneAdded(table.id(), workspace.versionRead(name), _ -> true);
    }
    long rows = workspace.visible(dataset.table(table.id())).liveRows();
    dataset.truncate(table.id());
    return new Effect.Dml(table.name(), 0, 0, rows);
  }

  private Execution write(Write write) {
    Entity.Table table = write.table().writable();
    try (StagedFiles staged = workspace.stage()) {
      PlannedQuery plan = queries.write(write.query(), write.step(), staged);
      Map<DataFile, Positions> removed = removed(write, staged.removals());
      long updated = staged.removals().stream().mapToLong(Written.Removal::replaced).sum();
      long deleted = removed.values().stream().mapToLong(Positions::count).sum() - updated;
      var effect = new Effect.Dml(table.name(), staged.rows() - updated, updated, deleted);
      workspace.commit(
          table.name().dataset(),
          staged,
          dataset -> {
            requireAbsent(dataset, write);
            dataset.delete(table.id(), removed);
            dataset.append(table.id(), table.layout(), staged.files());
            return effect;
          });
      return Execution.committed(write, effect, plan, staged.stages());
    }
  }

  /// Two lanes may each have found the same row once.
  private static Map<DataFile, Positions> removed(Write write, List<Written.Removal> removals) {
    Map<DataFile, Positions> removed = new HashMap<>();
    for (Written.Removal removal : removals) {
      DataFile file = write.table().files().get(removal.file());
      Positions known = removed.getOrDefault(file, Positions.NONE);
      if (known.intersects(removal.positions())) {
        write.step().removes().checkRepeat();
      }
      removed.put(file, known.union(removal.positions()));
    }
    return removed;
  }

  /// Without this, two MERGEs could each insert a key that neither found.
  private void requireAbsent(Transaction dataset, Write write) {
    Relation.Filter rows = write.mustStayAbsent();
    if (rows != null) {
      dataset.requireNoneAdded(
          write.table().id(),
          workspace.versionRead(write.table().name().dataset()),
          file -> queries.planner().mayMatch(rows, file, queries.environment()));
    }
  }
}
