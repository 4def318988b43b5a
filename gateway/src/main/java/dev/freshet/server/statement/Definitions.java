package dev.freshet.server.statement;

import dev.freshet.sql.analysis.BoundStatement.CreateDataset;
import dev.freshet.sql.analysis.BoundStatement.CreateTable;
import dev.freshet.sql.analysis.BoundStatement.CreateView;
import dev.freshet.sql.analysis.BoundStatement.DropDataset;
import dev.freshet.sql.analysis.BoundStatement.IfExists;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// What CREATE and DROP do. Each is one commit, and decides on the version that it commits to.
final class Definitions {
  private final Catalog catalog;

  Definitions(Catalog catalog) {
    this.catalog = catalog;
  }

  Execution createDataset(CreateDataset create) {
    if (create.ifExists() == IfExists.REPLACE) {
      throw FreshetException.notImplemented("CREATE OR REPLACE SCHEMA");
    }
    return commit(
        "CREATE_SCHEMA",
        create.name(),
        dataset -> {
          if (!dataset.exists() || create.ifExists() == IfExists.FAIL) {
            dataset.createDataset(create.metadata());
          }
        });
  }

  Execution dropDataset(DropDataset drop) {
    return commit(
        "DROP_SCHEMA",
        drop.name(),
        dataset -> {
          if (dataset.exists() || !drop.ifExists()) {
            dataset.dropDataset(drop.cascade());
          }
        });
  }

  Execution createTable(CreateTable create) {
    return commit(
        "CREATE_TABLE",
        create.name().dataset(),
        dataset -> createTable(dataset, create, List.of()));
  }

  /// Makes a table of `files`, and says whether it did, for IF NOT EXISTS may not.
  static boolean createTable(Transaction dataset, CreateTable create, List<DataFile> files) {
    if (!makeRoom(dataset, create.name(), Entity.Table.class, create.ifExists())) {
      return false;
    }
    Entity.Table table =
        dataset.createTable(create.name().table(), create.layout(), create.metadata());
    dataset.append(table.id(), files);
    return true;
  }

  Execution createView(CreateView create) {
    TableName name = create.view().name();
    return commit(
        "CREATE_VIEW",
        name.dataset(),
        dataset -> {
          if (makeRoom(dataset, name, Entity.View.class, create.ifExists())) {
            dataset.createView(create.view());
          }
        });
  }

  Execution drop(TableName name, Class<? extends Entity> kind, boolean ifExists) {
    return commit(
        kind == Entity.View.class ? "DROP_VIEW" : "DROP_TABLE",
        name.dataset(),
        dataset -> {
          Optional<Entity> existing = dataset.find(name.table());
          existing.ifPresent(entity -> requireKind(entity, kind, "drop"));
          if (existing.isPresent() || !ifExists) {
            dataset.drop(name.table());
          }
        });
  }

  /// Whether CREATE goes ahead, given what has the name now.
  static boolean proceeds(
      Optional<Entity> existing, Class<? extends Entity> kind, IfExists ifExists) {
    if (existing.isEmpty()) {
      return true;
    }
    return switch (ifExists) {
      case SKIP -> false;
      case FAIL ->
          throw new FreshetException(
              Reason.DUPLICATE, "Already Exists: Table " + existing.get().name());
      case REPLACE -> {
        requireKind(existing.get(), kind, "replace");
        yield true;
      }
    };
  }

  private static boolean makeRoom(
      Transaction dataset, TableName name, Class<? extends Entity> kind, IfExists ifExists) {
    Optional<Entity> existing = dataset.find(name.table());
    boolean proceeds = proceeds(existing, kind, ifExists);
    if (proceeds && existing.isPresent()) {
      dataset.drop(name.table());
    }
    return proceeds;
  }

  private static void requireKind(Entity entity, Class<? extends Entity> kind, String verb) {
    if (!kind.isInstance(entity)) {
      String mismatch =
          entity instanceof Entity.View ? "a view, not a table" : "a table, not a view";
      throw FreshetException.invalid(
          "Cannot " + verb + " " + entity.name() + ": it is " + mismatch);
    }
  }

  private Execution commit(String statementType, DatasetName name, Consumer<Transaction> change) {
    return catalog.update(
        name,
        dataset -> {
          change.accept(dataset);
          return Execution.ddl(statementType);
        });
  }
}
