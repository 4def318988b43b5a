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
public record Field(
    String name,
    Type type,
    boolean required,
    int precision,
    int scale,
    List<Field> fields,
    @Nullable String description) {
  public Field {
    fields = List.copyOf(fields);
  }

  public static Field of(String name, Type type) {
    return new Field(name, type, false, 0, 0, List.of(), null);
  }
}
