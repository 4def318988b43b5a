package dev.freshet.storage.table;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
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
/// @param rounding for decimals; without one, half away from zero
public record Field(
    String name,
    Type type,
    boolean required,
    int precision,
    int scale,
    List<Field> fields,
    @Nullable String description,
    @Nullable String defaultValue,
    @Nullable ColumnRounding rounding) {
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
    this(name, type, required, precision, scale, fields, description, null, null);
  }

  public Field withDefault(@Nullable String sql) {
    return new Field(name, type, required, precision, scale, fields, description, sql, rounding);
  }

  /// Only a field that holds decimals may have a mode.
  public Field withRounding(@Nullable ColumnRounding mode) {
    if (mode != null && !holdsDecimals()) {
      throw FreshetException.invalid(
          "Field "
              + name
              + " has type "
              + type
              + "; only NUMERIC and BIGNUMERIC have a rounding mode");
    }
    return new Field(
        name, type, required, precision, scale, fields, description, defaultValue, mode);
  }

  public boolean holdsDecimals() {
    return Decimals.isDecimal(type instanceof ArrayType(Type element) ? element : type);
  }

  public static Field of(String name, Type type) {
    return new Field(name, type, false, 0, 0, List.of(), null);
  }
}
