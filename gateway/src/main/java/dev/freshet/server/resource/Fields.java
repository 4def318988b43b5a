package dev.freshet.server.resource;

import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.List;
import java.util.Optional;

/// Takes a field apart as a REST schema does, where REPEATED is a mode and not a type.
final class Fields {
  private Fields() {}

  static Optional<Field> find(List<Field> fields, String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  static Type element(Field field) {
    return field.type() instanceof ArrayType(Type element) ? element : field.type();
  }

  /// The fields of a RECORD, and none for anything else.
  static List<Field> parts(Field field) {
    return field.fields().isEmpty() && element(field) instanceof StructType struct
        ? struct.fields().stream().map(part -> Field.of(part.name(), part.type())).toList()
        : field.fields();
  }

  /// The field under `name`, with `parts` in place of its own if it is a RECORD.
  static Field withParts(Field field, String name, List<Field> parts) {
    Type element =
        parts.isEmpty()
            ? element(field)
            : new StructType(
                parts.stream()
                    .map(part -> new StructType.Field(part.name(), part.type()))
                    .toList());
    return new Field(
        name,
        field.type() instanceof ArrayType ? new ArrayType(element) : element,
        field.required(),
        field.precision(),
        field.scale(),
        parts,
        field.description(),
        field.defaultValue(),
        field.rounding());
  }
}
