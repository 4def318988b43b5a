package dev.freshet.server.destination;

import dev.freshet.server.destination.DestinationOptions.SchemaUpdate;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Fits a job's columns, by name, to those of a table that it keeps.
record SchemaUpdates(TableName table, Set<SchemaUpdate> allowed) {
  /// The table's layout, with the changes that `incoming` needs and is allowed.
  Layout apply(Layout present, List<Field> incoming) {
    Layout layout =
        present.withColumns(present.columns().stream().map(c -> fit(c, incoming)).toList());
    for (Field field : incoming) {
      if (named(field.name(), Destination.fieldsOf(present)).isEmpty()) {
        if (!allowed.contains(SchemaUpdate.ALLOW_FIELD_ADDITION)) {
          throw mismatch("Cannot add fields (field: " + field.name() + ")");
        }
        if (field.required()) {
          throw mismatch("Cannot add required fields (field: " + field.name() + ")");
        }
        layout = layout.plusColumn(field);
      }
    }
    return layout;
  }

  private TableColumn fit(TableColumn column, List<Field> incoming) {
    Field field = column.field();
    Optional<Field> given = named(field.name(), incoming);
    if (given.isPresent() && !given.get().type().equals(field.type())) {
      if (allowed.contains(SchemaUpdate.ALLOW_FIELD_ADDITION)
          && isRecord(field.type())
          && isRecord(given.get().type())) {
        throw FreshetException.notImplemented("a job that changes the fields of " + field.name());
      }
      throw mismatch(
          "Field %s has changed type from %s to %s"
              .formatted(field.name(), field.type(), given.get().type()));
    }
    boolean relaxes =
        allowed.contains(SchemaUpdate.ALLOW_FIELD_RELAXATION)
            && given.filter(Field::required).isEmpty();
    return relaxes ? new TableColumn(column.id(), nullable(field)) : column;
  }

  private static Field nullable(Field field) {
    return new Field(
        field.name(),
        field.type(),
        false,
        field.precision(),
        field.scale(),
        field.fields(),
        field.description(),
        field.defaultValue(),
        field.rounding());
  }

  private static boolean isRecord(Type type) {
    return (type instanceof ArrayType(Type element) ? element : type) instanceof StructType;
  }

  private static Optional<Field> named(String name, List<Field> fields) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  private FreshetException mismatch(String problem) {
    return FreshetException.invalid(
        "Provided Schema does not match Table " + table + ". " + problem);
  }
}
