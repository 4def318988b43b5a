package dev.freshet.storage.format;

import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.List;

/// Walks and makes nested fields.
public final class Fields {
  private Fields() {}

  /// A field's type, or that of its elements if it is repeated.
  public static Type itemType(Field field) {
    return field.type() instanceof ArrayType(Type element) ? element : field.type();
  }

  /// The fields within a STRUCT or an ARRAY of STRUCT, and none for any other type.
  public static List<Field> partsOf(Field field) {
    return field.fields().isEmpty() && itemType(field) instanceof StructType struct
        ? struct.fields().stream().map(part -> Field.of(part.name(), part.type())).toList()
        : field.fields();
  }

  public static Field scalar(String name, ScalarType type, boolean required) {
    return new Field(name, type, required, 0, 0, List.of(), null);
  }

  public static Field struct(String name, List<Field> parts, boolean required) {
    var type =
        new StructType(parts.stream().map(p -> new StructType.Field(p.name(), p.type())).toList());
    return new Field(name, type, required, 0, 0, parts, null);
  }

  public static Field repeated(String name, Field item) {
    return new Field(name, new ArrayType(item.type()), false, 0, 0, item.fields(), null);
  }

  public static Field nullable(Field f) {
    return new Field(
        f.name(),
        f.type(),
        false,
        f.precision(),
        f.scale(),
        f.fields(),
        f.description(),
        f.defaultValue(),
        f.rounding());
  }
}
