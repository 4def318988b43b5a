package dev.freshet.server.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.upkeep.Expiry;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Creates and changes tables and views as `Table` resources say, each in one commit.
public final class TableEditor {
  private final Catalog catalog;
  private final Segments segments;
  private final JobService jobs;

  public TableEditor(Catalog catalog, Segments segments, JobService jobs) {
    this.segments = segments;
    this.catalog = catalog;
    this.jobs = jobs;
  }

  public Found create(User user, DatasetName dataset, ObjectNode request) {
    var json = new JsonFields(TableDefinition.normalized(request), "");
    TableName name = dataset.table(json.object("tableReference").requiredText("tableId"));
    requireReference(json, name);
    return switch (TableDefinition.read(json, dataset.project())) {
      case TableDefinition.Table table -> {
        Layout layout = table.layout();
        yield commit(name, it -> it.createTable(name.table(), layout, table.metadata()));
      }
      case TableDefinition.View wanted -> {
        Entity.View view = view(user, name, wanted, null);
        yield commit(name, it -> it.createView(view));
      }
    };
  }

  /// Changes what the caller has just found.
  public Found edit(User user, Found found, Edit edit) {
    TableName name = found.entity().name();
    if (found.entity() instanceof Entity.Table) {
      return commit(name, transaction -> editTable(transaction, Found.in(transaction, name), edit));
    }
    if (!(found.entity() instanceof Entity.View old
        && wanted(found, edit) instanceof TableDefinition.View wanted)) {
      throw changeOfKind(name);
    }
    if ((old.materialized() == null) != (wanted.materialized() == null)) {
      throw FreshetException.invalid("Cannot change whether " + name + " is materialized");
    }
    // Binding reads other datasets, so it must not hold up this one's commits.
    Entity.View view = view(user, name, wanted, old);
    return commit(
        name,
        transaction -> {
          if (!Found.in(transaction, name).entity().equals(old)) {
            throw Edit.outdated(name.toString());
          }
          transaction.updateView(view);
        });
  }

  private void editTable(Transaction transaction, Found current, Edit edit) {
    if (!(current.entity() instanceof Entity.Table table
        && wanted(current, edit) instanceof TableDefinition.Table wanted)) {
      throw changeOfKind(current.entity().name());
    }
    Layout layout = layout(table, wanted);
    Expiry.settle(segments, transaction, table.id(), layout, wanted.metadata());
    if (!layout.equals(table.layout())) {
      transaction.setLayout(table.id(), layout);
    }
    transaction.setMetadata(table.name().table(), wanted.metadata());
  }

  private static TableDefinition wanted(Found current, Edit edit) {
    TableName name = current.entity().name();
    JsonFields json =
        new Edit(TableDefinition.normalized(edit.body()), edit.isPatch(), edit.ifMatch())
            .applyTo(current.toJson());
    requireReference(json, name);
    return TableDefinition.read(json, name.dataset().project());
  }

  private static FreshetException changeOfKind(TableName name) {
    return FreshetException.invalid("Cannot change " + name + " between a table and a view");
  }

  private static Layout layout(Entity.Table table, TableDefinition.Table wanted) {
    if (table.layout().columns().isEmpty()) {
      return wanted.layout();
    }
    Layout changed = SchemaChanges.patch(table.layout(), wanted.fields());
    List<TableColumn> columns = changed.columns();
    Layout fresh = wanted.layout();
    if (!Objects.equals(renumber(fresh.partitioning(), columns), changed.partitioning())) {
      throw FreshetException.invalid(
          "Cannot change the partitioning of %s by this method. Use ALTER TABLE ... SET PARTITION BY"
              .formatted(table.name()));
    }
    return changed
        .withClustering(fresh.clustering().stream().map(at -> columns.get(at).id()).toList())
        .withPrimaryKey(fresh.primaryKey().stream().map(at -> columns.get(at).id()).toList());
  }

  private static @Nullable Partitioning renumber(
      @Nullable Partitioning partitioning, List<TableColumn> columns) {
    return switch (partitioning) {
      case null -> null;
      case Partitioning.ByTime by when by.byIngestionTime() -> by;
      case Partitioning.ByTime by ->
          new Partitioning.ByTime(columns.get(by.columnId()).id(), by.unit());
      case Partitioning.ByRange by ->
          new Partitioning.ByRange(
              columns.get(by.columnId()).id(), by.start(), by.end(), by.interval());
    };
  }

  /// A view whose query stays is not bound again: its notes can change while its tables are gone.
  private Entity.View view(
      User user, TableName name, TableDefinition.View wanted, Entity.@Nullable View old) {
    new Permissions(user, catalog::dataset).requireMayDefine(name, catalog::everCreated);
    List<String> names = wanted.namesColumns() ? names(wanted.fields()) : List.of();
    Entity.View bound =
        old != null
                && old.sql().equals(wanted.sql())
                && names.equals(old.namesColumns() ? names(old.fields()) : List.of())
            ? old
            : jobs.bindView(user, name, names, wanted.sql());
    List<Field> described =
        bound.fields().stream()
            .map(
                field ->
                    Fields.find(wanted.fields(), field.name())
                        .filter(given -> given.type().equals(field.type()))
                        .map(
                            given ->
                                new Field(
                                    field.name(),
                                    field.type(),
                                    false,
                                    0,
                                    0,
                                    given.fields(),
                                    given.description()))
                        .orElse(field))
            .toList();
    return new Entity.View(
            name,
            bound.sql(),
            described,
            bound.defaultDataset(),
            wanted.metadata(),
            bound.namesColumns())
        .withMaterialized(
            wanted.materialized() == null ? null : wanted.materialized().layout(described));
  }

  private static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }

  private static void requireReference(JsonFields json, TableName name) {
    JsonFields reference = json.object("tableReference");
    DatasetName dataset = name.dataset();
    var given =
        new DatasetName(
                reference.text("projectId", dataset.project()),
                reference.text("datasetId", dataset.dataset()))
            .table(reference.text("tableId", name.table()));
    if (!given.equals(name)) {
      throw FreshetException.invalid("tableReference names " + given + ", but the URL " + name);
    }
  }

  private Found commit(TableName name, Consumer<Transaction> change) {
    return catalog.update(
        name.dataset(),
        transaction -> {
          change.accept(transaction);
          return Found.in(transaction, name);
        });
  }
}
