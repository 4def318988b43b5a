package dev.freshet.server.statement;

import dev.freshet.server.result.StoredResults;
import dev.freshet.server.statement.Effect.Ddl;
import dev.freshet.server.statement.Effect.Operation;
import dev.freshet.sql.analysis.BoundAlteration;
import dev.freshet.sql.analysis.BoundAlteration.Alter;
import dev.freshet.sql.analysis.BoundAlteration.AlterDataset;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.upkeep.Expiry;
import dev.freshet.storage.upkeep.Upkeep;
import java.util.Objects;

/// What ALTER and OPTIMIZE do.
record Alterations(Workspace workspace, Upkeep upkeep, Cancellation cancellation) {
  Execution run(BoundAlteration statement) {
    Effect effect =
        switch (statement) {
          case BoundAlteration.Skip skip -> new Ddl(Operation.SKIP, skip.dataset(), skip.table());
          case AlterDataset alter -> workspace.commit(alter.name(), it -> alterDataset(it, alter));
          case Alter alter -> alterAndRewrite(alter);
          case BoundAlteration.Optimize(Entity.Table table) -> optimize(table);
        };
    return Execution.committed(statement, effect);
  }

  private Effect alterAndRewrite(Alter alter) {
    Effect effect = workspace.commit(alter.before().name().dataset(), it -> alter(it, alter));
    if (!workspace.isDryRun()
        && alter.before() instanceof Entity.Table before
        && alter.after() instanceof Entity.Table after
        && !(Objects.equals(before.layout().partitioning(), after.layout().partitioning())
            && before.layout().clustering().equals(after.layout().clustering()))) {
      optimize(after);
    }
    return effect;
  }

  private Effect optimize(Entity.Table table) {
    if (table.name().dataset().dataset().equals(StoredResults.DATASET)) {
      throw FreshetException.invalid("A query's stored result cannot be optimized");
    }
    upkeep.optimize(table.writable(), cancellation::check);
    return new Ddl(Operation.ALTER, table.name());
  }

  private static Effect alterDataset(Transaction dataset, AlterDataset alter) {
    dataset.setDatasetMetadata(alter.change().apply(dataset.metadata()));
    return new Ddl(Operation.ALTER, alter.name(), null);
  }

  private Effect alter(Transaction dataset, Alter alter) {
    TableName name = alter.before().name();
    if (dataset.find(name.table()).filter(now -> sameDefinition(now, alter.before())).isEmpty()) {
      throw new Conflict(name + " was altered by another statement");
    }
    switch (alter.after()) {
      case Entity.View view -> dataset.updateView(view);
      case Entity.Table table -> {
        Expiry.settle(workspace.segments(), dataset, table.id(), table.layout(), table.metadata());
        if (!table.isSnapshot() || !table.layout().equals(dataset.table(table.id()).layout())) {
          dataset.setLayout(table.id(), table.layout());
        }
        dataset.setMetadata(name.table(), table.metadata());
        if (!table.name().equals(name)) {
          dataset.rename(name.table(), table.name().table());
        }
      }
    }
    return new Ddl(Operation.ALTER, name);
  }

  /// Rows may come and go meanwhile.
  private static boolean sameDefinition(Entity now, Entity read) {
    return (now instanceof Entity.Table table && read instanceof Entity.Table old)
        ? table.id().equals(old.id())
            && table.layout().equals(old.layout())
            && table.metadata().equals(old.metadata())
        : now.equals(read);
  }
}
