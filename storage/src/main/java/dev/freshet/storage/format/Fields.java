package dev.freshet.storage.format;

import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.List;

/// Walks nested fields.
final class Fields {
  private Fields() {}

  /// A field's type, or that of its elements if it is repeated.
  static Type itemType(Field field) {
    return field.type() instanceof ArrayType(Type element) ? element : field.type();
  }

  /// The fields within a STRUCT or an ARRAY of STRUCT, and none for any other type.
  static List<Field> partsOf(Field field) {
    return field.fields().isEmpty() && itemType(field) instanceof StructType struct
        ? struct.fields().stream().map(part -> Field.of(part.name(), part.type())).toList()
        : field.fields();
  }
}
