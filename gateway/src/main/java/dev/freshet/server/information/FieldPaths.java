package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// COLUMN_FIELD_PATHS: each column, and each field within it at any depth.
final class FieldPaths {
  static final View<?> VIEW =
      View.ofTables(FieldPaths::all, it -> it.column().table())
          .column("column_name", STRING, it -> it.column().field().name())
          .column("field_path", STRING, Row::path)
          .column("data_type", STRING, it -> SqlText.type(it.field()))
          .column("description", STRING, it -> it.field().description())
          .absent(STRING, "collation_name")
          .column("rounding_mode", STRING, it -> Objects.toString(it.field().rounding(), null))
          .column("policy_tags", new ArrayType(STRING), _ -> List.of());

  private record Row(Columns.Row column, String path, Field field) {
    Stream<Row> withParts() {
      return Stream.concat(
          Stream.of(this),
          SqlText.parts(field).stream()
              .flatMap(part -> new Row(column, path + "." + part.name(), part).withParts()));
    }
  }

  private FieldPaths() {}

  private static Stream<Row> all(Subject subject) {
    return Columns.all(subject)
        .filter(column -> !column.isPseudo())
        .flatMap(column -> new Row(column, column.field().name(), column.field()).withParts());
  }
}
