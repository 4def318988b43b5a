package dev.freshet.server.load;

import dev.freshet.server.load.LoadRequest.WriteDisposition;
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

/// The table that a load is for, as it was when the load began, and the rules for writing to it.
record Destination(LoadRequest request, Entity.@Nullable Table existing) {
  static Destination find(Catalog catalog, LoadRequest request) {
    TableName name = request.table();
    Optional<Entity> entity =
        catalog
            .dataset(name.dataset())
            .orElseThrow(() -> notFound("Dataset " + name.dataset()))
            .find(name.table());
    return new Destination(request, check(request, entity));
  }

  private static Entity.@Nullable Table check(LoadRequest request, Optional<Entity> entity) {
    TableName name = request.table();
    if (entity.isEmpty()) {
      if (!request.mayCreate()) {
        throw notFound("Table " + name);
      }
      return null;
    }
    if (!(entity.get() instanceof Entity.Table table)) {
      throw FreshetException.invalid("Cannot load into " + name + ", which is a view");
    }
    if (request.disposition() == WriteDisposition.WRITE_EMPTY && !table.files().isEmpty()) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Table " + name);
    }
    return table;
  }

  private static FreshetException notFound(String what) {
    return new FreshetException(Reason.NOT_FOUND, "Not found: " + what);
  }

  /// The layout of the table, unless the load gives it a new one.
  private @Nullable Layout keptLayout() {
    boolean redefines =
        request.disposition() == WriteDisposition.WRITE_TRUNCATE
            && (request.csv().autodetect() || !request.schema().isEmpty());
    return existing == null || redefines ? null : existing.layout();
  }

  /// The columns that the files have. Empty if they are to be inferred.
  List<Field> fileFields() {
    Layout kept = keptLayout();
    if (kept == null) {
      if (request.schema().isEmpty() && !request.csv().autodetect()) {
        throw FreshetException.invalid(
            "No schema specified on job or table. Give a schema, or set autodetect");
      }
      return request.schema();
    }
    List<Field> stored = fieldsOf(kept);
    if (request.schema().isEmpty()) {
      return stored;
    }
    List<Field> named = request.schema().stream().map(given -> find(given, stored)).toList();
    if (named.stream().distinct().count() < named.size()) {
      throw mismatch("It names a field twice");
    }
    return named;
  }

  private Field find(Field given, List<Field> stored) {
    Field field =
        stored.stream()
            .filter(candidate -> candidate.name().equalsIgnoreCase(given.name()))
            .findFirst()
            .orElseThrow(() -> mismatch("Cannot add fields (field: " + given.name() + ")"));
    if (!field.type().equals(given.type())) {
      throw mismatch(
          "Field %s has changed type from %s to %s"
              .formatted(field.name(), field.type(), given.type()));
    }
    return field;
  }

  private FreshetException mismatch(String problem) {
    return FreshetException.invalid(
        "Provided Schema does not match Table " + request.table() + ". " + problem);
  }

  /// The layout to write files in that have these columns.
  Layout layout(List<Field> fileFields) {
    Arrangement asked = request.arrangement();
    if (existing == null) {
      return asked.layout(fileFields);
    }
    Arrangement present = Arrangement.of(existing.layout());
    Layout kept = keptLayout();
    if (kept == null) {
      return asked.orElse(present).layout(fileFields);
    }
    if (!Arrangement.of(asked.orElse(present).layout(fieldsOf(kept))).equals(present)) {
      throw FreshetException.invalid(
          "Incompatible table partitioning or clustering: "
              + request.table()
              + " has another. Leave it out, or replace the table");
    }
    return kept;
  }

  static List<Field> fieldsOf(Layout layout) {
    return layout.columns().stream().map(TableColumn::field).toList();
  }

  /// Creates, replaces or appends, by what the table has become while the files were written.
  void commit(Transaction transaction, Layout layout, List<DataFile> files) {
    String name = request.table().table();
    Entity.Table table = check(request, transaction.find(name));
    Metadata metadata = request.metadata();
    if (table != null && request.disposition().replaces()) {
      metadata = metadata.equals(Metadata.NONE) ? table.metadata() : metadata;
      transaction.drop(name);
      table = null;
    }
    if (table == null) {
      table = transaction.createTable(name, layout, metadata);
    } else if (!table.layout().equals(layout)) {
      throw FreshetException.invalid(
          "Table " + request.table() + " got other columns during the load. Nothing was loaded");
    }
    transaction.append(table.id(), files);
  }
}
