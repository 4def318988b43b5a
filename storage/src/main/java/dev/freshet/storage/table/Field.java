package dev.freshet.storage.table;

import dev.freshet.storage.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column of a table or a result, or a field within one, with the limits on what is written to
/// it.
///
/// @param precision NUMERIC(p, s)'s digits, or STRING(n)'s or BYTES(n)'s length; 0 for no limit. On
///   an ARRAY it limits the elements.
/// @param fields the same for the parts of a STRUCT or an ARRAY of STRUCT; empty for no limits
/// @param defaultValue the SQL of the value that a write gives when it leaves the column out
public record Field(
    String name,
    Type type,
    boolean required,
    int precision,
    int scale,
    List<Field> fields,
    @Nullable String description,
    @Nullable String defaultValue) {
  public Field {
    fields = List.copyOf(fields);
  }

  public Field(
      String name,
      Type type,
      boolean required,
      int precision,
      int scale,
      List<Field> fields,
      @Nullable String description) {
    this(name, type, required, precision, scale, fields, description, null);
  }

  public Field withDefault(@Nullable String sql) {
    return new Field(name, type, required, precision, scale, fields, description, sql);
  }

  public static Field of(String name, Type type) {
    return new Field(name, type, false, 0, 0, List.of(), null);
  }
}
