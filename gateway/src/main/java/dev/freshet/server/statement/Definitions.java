package dev.freshet.server.statement;

import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundDefinition.CreateDataset;
import dev.freshet.sql.analysis.BoundDefinition.CreateTable;
import dev.freshet.sql.analysis.BoundDefinition.CreateView;
import dev.freshet.sql.analysis.BoundDefinition.DropDataset;
import dev.freshet.sql.analysis.BoundDefinition.DropTable;
import dev.freshet.sql.analysis.BoundDefinition.DropView;
import dev.freshet.sql.analysis.BoundDefinition.IfExists;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.relation.Query;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import io.reactivex.rxjava3.core.Flowable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// What CREATE and DROP do. Each is one commit, and decides on the version that it commits to.
final class Definitions {
  private final Catalog catalog;
  private final BlobStore store;

  Definitions(Catalog catalog, BlobStore store) {
    this.catalog = catalog;
    this.store = store;
  }

  Execution run(BoundDefinition statement, AnalysisContext analysis, Queries queries) {
    return switch (statement) {
      case CreateTable create ->
          createTable(create, analysis, queries)
              .declaring(create.layout().columns().stream().map(TableColumn::field).toList());
      case CreateDataset create -> createDataset(create);
      case CreateView create -> createView(create).declaring(create.view().fields());
      case DropDataset drop -> dropDataset(drop);
      case DropTable drop -> drop(drop.name(), Entity.Table.class, drop.ifExists());
      case DropView drop -> drop(drop.name(), Entity.View.class, drop.ifExists());
    };
  }

  private Execution createDataset(CreateDataset create) {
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

  private Execution dropDataset(DropDataset drop) {
    return commit(
        "DROP_SCHEMA",
        drop.name(),
        dataset -> {
          if (dataset.exists() || !drop.ifExists()) {
            dataset.dropDataset(drop.cascade());
          }
        });
  }

  private Execution createTable(CreateTable create, AnalysisContext analysis, Queries queries) {
    Query rows = create.rows();
    if (rows == null) {
      return createTable(create);
    }
    String type = "CREATE_TABLE_AS_SELECT";
    TableName name = create.name();
    // The commit checks these again. Checking now spares a query whose rows would be thrown away.
    if (!analysis.catalog().exists(name.dataset())) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name.dataset());
    }
    Optional<Entity> existing = analysis.catalog().find(name);
    if (!proceeds(existing, Entity.Table.class, create.ifExists())) {
      return Execution.ddl(type);
    }
    try (var staged = new StagedFiles(store)) {
      PlannedQuery plan = queries.write(rows, name.dataset(), create.layout(), staged);
      staged.commit(
          catalog, name.dataset(), dataset -> createTable(dataset, create, staged.files()));
      return new Execution(
          type, List.of(), Flowable.just(new QueryEvent.Done(staged.stages())), plan, null);
    }
  }

  private Execution createTable(CreateTable create) {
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

  private Execution createView(CreateView create) {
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

  private Execution drop(TableName name, Class<? extends Entity> kind, boolean ifExists) {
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
