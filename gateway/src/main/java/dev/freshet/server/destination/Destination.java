package dev.freshet.server.destination;

import dev.freshet.server.destination.DestinationOptions.WriteDisposition;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The table that a job writes, as it was when the job began, and the rules for writing to it.
public record Destination(DestinationOptions options, Entity.@Nullable Table existing) {
  public static Destination find(Catalog catalog, DestinationOptions options) {
    TableName name = options.table();
    if (options.partition() != null) {
      throw FreshetException.notImplemented("writing to a partition decorator");
    }
    if (!options.schemaUpdates().isEmpty()) {
      throw FreshetException.notImplemented("the option schemaUpdateOptions");
    }
    Optional<Entity> entity =
        catalog
            .dataset(name.dataset())
            .orElseThrow(() -> notFound("Dataset " + name.dataset()))
            .find(name.table());
    return new Destination(options, check(options, entity));
  }

  private static Entity.@Nullable Table check(DestinationOptions options, Optional<Entity> entity) {
    TableName name = options.table();
    if (entity.isEmpty()) {
      if (!options.mayCreate()) {
        throw notFound("Table " + name);
      }
      return null;
    }
    if (!(entity.get() instanceof Entity.Table table)) {
      throw FreshetException.invalid("Cannot write to " + name + ", which is a view");
    }
    if (options.disposition() == WriteDisposition.WRITE_EMPTY && !table.files().isEmpty()) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Table " + name);
    }
    return table;
  }

  private static FreshetException notFound(String what) {
    return new FreshetException(Reason.NOT_FOUND, "Not found: " + what);
  }

  /// Whether rows must fit the columns that the table has.
  public boolean keepsSchema() {
    return existing != null && !options.redefines();
  }

  /// The columns that the table has now, or none if there is no table.
  public List<Field> existingFields() {
    return existing == null ? List.of() : fieldsOf(existing.layout());
  }

  public static List<Field> fieldsOf(Layout layout) {
    return layout.columns().stream().map(TableColumn::field).toList();
  }

  /// The layout to write rows in that have the columns `incoming`. The caller matches those to the
  /// layout's by name, in any letter case, and fills the others.
  public Layout layout(List<Field> incoming) {
    Arrangement asked = options.arrangement();
    if (existing == null) {
      return asked.layout(incoming);
    }
    Arrangement present = Arrangement.of(existing.layout());
    if (options.redefines()) {
      return asked.orElse(present).layout(incoming);
    }
    if (!Arrangement.of(asked.orElse(present).layout(existingFields())).equals(present)) {
      throw FreshetException.invalid(
          "Incompatible table partitioning or clustering: "
              + options.table()
              + " has another. Leave it out, or replace the table");
    }
    incoming.forEach(this::requireColumn);
    return existing.layout();
  }

  private void requireColumn(Field given) {
    Field field =
        existingFields().stream()
            .filter(candidate -> candidate.name().equalsIgnoreCase(given.name()))
            .findFirst()
            .orElseThrow(() -> mismatch("Cannot add fields (field: " + given.name() + ")"));
    if (!field.type().equals(given.type())) {
      throw mismatch(
          "Field %s has changed type from %s to %s"
              .formatted(field.name(), field.type(), given.type()));
    }
  }

  private FreshetException mismatch(String problem) {
    return FreshetException.invalid(
        "Provided Schema does not match Table " + options.table() + ". " + problem);
  }

  /// Creates, replaces or appends, by what the table has become while the files were written.
  public void commit(Transaction transaction, Layout layout, List<DataFile> files) {
    String name = options.table().table();
    Entity.Table table = check(options, transaction.find(name));
    Metadata metadata = options.metadata();
    if (table != null
        && (options.redefines() || options.disposition() == WriteDisposition.WRITE_TRUNCATE_DATA)) {
      metadata = metadata.equals(Metadata.NONE) ? table.metadata() : metadata;
      transaction.drop(name);
      table = null;
    }
    if (table == null) {
      table = transaction.createTable(name, layout, metadata);
    } else if (!table.layout().equals(layout)) {
      throw FreshetException.invalid(
          "Table " + options.table() + " got other columns during the job. Nothing was written");
    }
    transaction.append(table.id(), files);
  }
}
