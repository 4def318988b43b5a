package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A type as it was written.
public sealed interface SqlType {
  Position position();

  /// Such as `INT64` or `NUMERIC(15, 2)`.
  record NamedType(Position position, String name, List<Long> parameters) implements SqlType {}

  record ArrayOf(Position position, SqlType element) implements SqlType {}

  record StructOf(Position position, List<FieldDefinition> fields) implements SqlType {}

  /// A table's column or a struct's field. Only the latter may lack a name.
  record FieldDefinition(
      Position position,
      @Nullable String name,
      SqlType type,
      boolean notNull,
      List<Option> options) {}
}
