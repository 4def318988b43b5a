package dev.freshet.server.statement;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Step;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.statement.Effect.Ddl;
import dev.freshet.server.statement.Effect.Operation;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundDefinition.CopyTable;
import dev.freshet.sql.analysis.BoundDefinition.CreateDataset;
import dev.freshet.sql.analysis.BoundDefinition.CreateTable;
import dev.freshet.sql.analysis.BoundDefinition.CreateView;
import dev.freshet.sql.analysis.BoundDefinition.DropDataset;
import dev.freshet.sql.analysis.BoundDefinition.IfExists;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Tombstones;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What CREATE and DROP do. Each is one commit, and decides on the version that it commits to.
record Definitions(Workspace workspace, Queries queries) {
  Execution run(BoundDefinition statement) {
    return switch (statement) {
      case CreateTable create -> createTable(create).declaring(fieldsOf(create));
      case CopyTable copy -> copyTable(copy).declaring(fieldsOf(copy.create()));
      case CreateDataset create -> commit(create, create.name(), it -> createDataset(it, create));
      case CreateView create ->
          commit(create, create.view().name().dataset(), it -> createView(it, create))
              .declaring(create.view().fields());
      case DropDataset drop -> commit(drop, drop.name(), it -> dropDataset(it, drop));
      case BoundDefinition.Drop drop ->
          commit(
              drop,
              drop.name().dataset(),
              it -> drop(it, drop.name(), drop.kind(), drop.ifExists()));
    };
  }

  private Effect createDataset(Transaction dataset, CreateDataset create) {
    if (create.ifExists() == IfExists.REPLACE) {
      throw FreshetException.notImplemented("CREATE OR REPLACE SCHEMA");
    }
    if (dataset.exists() && create.ifExists() == IfExists.SKIP) {
      return new Ddl(Operation.SKIP, create.name(), null);
    }
    Permissions.create(queries.context().user(), create.name(), dataset, create.metadata());
    return new Ddl(Operation.CREATE, create.name(), null);
  }

  private static Effect dropDataset(Transaction dataset, DropDataset drop) {
    if (!dataset.exists() && drop.ifExists()) {
      return new Ddl(Operation.SKIP, drop.name(), null);
    }
    dataset.dropDataset(drop.cascade());
    return new Ddl(Operation.DROP, drop.name(), null);
  }

  private Execution createTable(CreateTable create) {
    DatasetName name = create.name().dataset();
    if (create.query() == null) {
      return commit(create, name, dataset -> createTable(dataset, create, null, _ -> {}));
    }
    Metadata metadata = ColumnRounding.inherited(create.metadata(), workspace.metadata(name));
    return fill(
        create,
        create,
        null,
        new Step.Write(name, ColumnRounding.fillIn(create.layout(), metadata, 0)),
        List::of);
  }

  /// Within a dataset the two tables share their files.
  private Execution copyTable(CopyTable copy) {
    DatasetName name = copy.create().name().dataset();
    if (!name.equals(copy.source().name().dataset())) {
      Layout layout = copy.source().layout();
      return fill(
          copy,
          copy.create(),
          copy.origin(),
          copy.step(),
          () ->
              Tombstones.copy(workspace.segments(), copy.source(), layout.columns(), name, layout));
    }
    long version =
        copy.asOf() == null
            ? workspace.versionRead(name)
            : workspace.versionRead(name, copy.asOf());
    Entity.Table source = workspace.visible(copy.source());
    return commit(
        copy,
        name,
        dataset ->
            createTable(
                dataset, copy.create(), copy.origin(), id -> dataset.share(id, source, version)));
  }

  /// `more` writes the files that the table gets besides those of its query.
  private Execution fill(
      BoundDefinition statement,
      CreateTable create,
      @Nullable Origin origin,
      Step.Write step,
      Supplier<List<DataFile>> more) {
    TableName name = create.name();
    // The commit checks these again. Checking now spares a query whose rows would be thrown away.
    if (!workspace.view().exists(name.dataset())) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name.dataset());
    }
    if (decide(workspace.view().find(name), Entity.Kind.TABLE, create.ifExists())
        == Operation.SKIP) {
      return Execution.committed(statement, new Ddl(Operation.SKIP, name));
    }
    try (StagedFiles staged = workspace.stage()) {
      PlannedQuery plan = queries.write(requireNonNull(create.query()), step, staged);
      if (!workspace.isDryRun()) {
        staged.add(more.get());
      }
      Effect effect =
          workspace.commit(
              name.dataset(),
              staged,
              dataset ->
                  createTable(dataset, create, origin, id -> dataset.append(id, staged.files())));
      return Execution.committed(statement, effect, plan, staged.stages());
    }
  }

  /// `fill` is given the new table's id.
  private static Effect createTable(
      Transaction dataset, CreateTable create, @Nullable Origin origin, Consumer<String> fill) {
    Operation operation = makeRoom(dataset, create.name(), Entity.Kind.TABLE, create.ifExists());
    if (operation != Operation.SKIP) {
      String id =
          dataset.createTable(create.name().table(), create.layout(), create.metadata()).id();
      fill.accept(id);
      if (origin != null) {
        dataset.setOrigin(id, origin);
      }
    }
    return new Ddl(operation, create.name());
  }

  private static Effect createView(Transaction dataset, CreateView create) {
    TableName name = create.view().name();
    Operation operation = makeRoom(dataset, name, create.view().kind(), create.ifExists());
    if (operation != Operation.SKIP) {
      dataset.createView(create.view());
    }
    return new Ddl(operation, name);
  }

  private static Effect drop(
      Transaction dataset, TableName name, Entity.Kind kind, boolean ifExists) {
    Optional<Entity> existing = dataset.find(name.table());
    if (existing.isEmpty() && ifExists) {
      return new Ddl(Operation.SKIP, name);
    }
    existing.ifPresent(entity -> entity.require(kind, "drop"));
    dataset.drop(name.table());
    return new Ddl(Operation.DROP, name);
  }

  /// What CREATE does, given what has the name now.
  static Operation decide(Optional<Entity> existing, Entity.Kind kind, IfExists ifExists) {
    if (existing.isEmpty()) {
      return Operation.CREATE;
    }
    return switch (ifExists) {
      case SKIP -> Operation.SKIP;
      case FAIL ->
          throw new FreshetException(
              Reason.DUPLICATE, "Already Exists: Table " + existing.get().name());
      case REPLACE -> {
        existing.get().require(kind, "replace");
        yield Operation.REPLACE;
      }
    };
  }

  private static Operation makeRoom(
      Transaction dataset, TableName name, Entity.Kind kind, IfExists ifExists) {
    Operation operation = decide(dataset.find(name.table()), kind, ifExists);
    if (operation == Operation.REPLACE) {
      dataset.drop(name.table());
    }
    return operation;
  }

  private static List<Field> fieldsOf(CreateTable create) {
    return create.layout().columns().stream().map(TableColumn::field).toList();
  }

  private Execution commit(
      BoundDefinition statement, DatasetName name, Function<Transaction, Effect> change) {
    return Execution.committed(statement, workspace.commit(name, change));
  }
}
