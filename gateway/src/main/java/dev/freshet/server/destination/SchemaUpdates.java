package dev.freshet.server.destination;

import dev.freshet.server.destination.DestinationOptions.SchemaUpdate;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ArrayType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Fits a job's columns, by name, to those of a table that it keeps.
record SchemaUpdates(TableName table, Set<SchemaUpdate> allowed) {
  /// The table's layout, with the changes that `incoming` needs and is allowed.
  Layout apply(Layout present, List<Field> incoming) {
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column : present.columns()) {
      Field old = column.field();
      Field given = named(old.name(), incoming).orElse(Field.of(old.name(), old.type()));
      columns.add(new TableColumn(column.id(), fit(old.name(), old, given)));
    }
    Layout layout = present.withColumns(columns);
    for (Field field : incoming) {
      if (named(field.name(), Destination.fieldsOf(present)).isEmpty()) {
        layout = layout.plusColumn(added(field.name(), field));
      }
    }
    return layout;
  }

  private Field fit(String path, Field old, Field given) {
    boolean sameType = old.type().equals(given.type());
    List<Field> parts = old.fields();
    if (SchemaChanges.hasParts(old)
        && SchemaChanges.hasParts(given)
        && old.type() instanceof ArrayType == given.type() instanceof ArrayType) {
      parts = sameType && parts.isEmpty() ? parts : fitParts(path, old, given);
    } else if (!sameType) {
      throw changedType(path, old, given);
    }
    boolean relaxes = allowed.contains(SchemaUpdate.ALLOW_FIELD_RELAXATION) && !given.required();
    return new Field(
        old.name(),
        given.type(),
        old.required() && !relaxes,
        old.precision(),
        old.scale(),
        parts,
        old.description(),
        old.defaultValue(),
        old.rounding());
  }

  /// Files know a STRUCT's fields by position, so the job has them all, and new ones last.
  private List<Field> fitParts(String path, Field old, Field given) {
    List<Field> before = SchemaChanges.partsOf(old);
    List<Field> now = SchemaChanges.partsOf(given);
    List<Field> parts = new ArrayList<>();
    for (int i = 0; i < Math.max(before.size(), now.size()); i++) {
      if (i >= now.size()
          || (i < before.size() && !before.get(i).name().equals(now.get(i).name()))) {
        throw changedType(path, old, given);
      }
      String inner = path + "." + now.get(i).name();
      parts.add(
          i < before.size() ? fit(inner, before.get(i), now.get(i)) : added(inner, now.get(i)));
    }
    return parts;
  }

  private Field added(String path, Field field) {
    if (!allowed.contains(SchemaUpdate.ALLOW_FIELD_ADDITION)) {
      throw mismatch("Cannot add fields (field: " + path + ")");
    }
    if (field.required()) {
      throw mismatch("Cannot add required fields (field: " + path + ")");
    }
    return field;
  }

  private FreshetException changedType(String path, Field old, Field given) {
    return mismatch(
        "Field %s has changed type from %s to %s".formatted(path, old.type(), given.type()));
  }

  private static Optional<Field> named(String name, List<Field> fields) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  private FreshetException mismatch(String problem) {
    return FreshetException.invalid(
        "Provided Schema does not match Table " + table + ". " + problem);
  }
}
