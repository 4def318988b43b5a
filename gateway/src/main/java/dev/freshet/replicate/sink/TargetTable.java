package dev.freshet.replicate.sink;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A table of the dataset, as the server describes it.
///
/// @param columns by their names in lower case
public record TargetTable(
    String name, long created, long rows, Map<String, Column> columns, List<String> key) {
  /// A column.
  ///
  /// @param type as in GoogleSQL, with no parameters; a STRUCT is `RECORD`
  /// @param scale how many digits it keeps after the point, or -1 if it is no decimal
  /// @param parts the names of a STRUCT's fields
  public record Column(String name, String type, int scale, List<String> parts) {
    /// The cause, if the server would round `value` and not say so.
    @Nullable String rounding(@Nullable Object value) {
      if (scale < 0 || value == null) {
        return null;
      }
      if (value instanceof Iterable<?> elements && type.startsWith("ARRAY")) {
        for (Object element : elements) {
          String cause = rounding(element);
          if (cause != null) {
            return cause;
          }
        }
        return null;
      }
      String text = value instanceof JsonNode json ? json.asText() : value.toString();
      try {
        return new BigDecimal(text).stripTrailingZeros().scale() <= scale
            ? null
            : "%s: the value has more than the %d digits that the column keeps after the point"
                .formatted(name, scale);
      } catch (NumberFormatException _) {
        return null; // The server says what is wrong with it.
      }
    }
  }

  static TargetTable of(String name, JsonNode resource) {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (JsonNode field : resource.at("/schema/fields")) {
      Column column = columnOf(field);
      columns.put(column.name().toLowerCase(Locale.ROOT), column);
    }
    return new TargetTable(
        name,
        resource.path("creationTime").asLong(),
        resource.path("numRows").asLong(),
        columns,
        resource
            .at("/tableConstraints/primaryKey/columns")
            .valueStream()
            .map(JsonNode::asText)
            .toList());
  }

  private static Column columnOf(JsonNode field) {
    String type =
        switch (field.path("type").asText()) {
          case "INTEGER" -> "INT64";
          case "FLOAT" -> "FLOAT64";
          case "BOOLEAN" -> "BOOL";
          case String other -> other;
        };
    int scale =
        switch (type) {
          case "NUMERIC" -> field.path("scale").asInt(9);
          case "BIGNUMERIC" -> field.path("scale").asInt(38);
          default -> -1;
        };
    return new Column(
        field.path("name").asText(),
        field.path("mode").asText().equals("REPEATED") ? "ARRAY<" + type + ">" : type,
        scale,
        field.path("fields").valueStream().map(part -> part.path("name").asText()).toList());
  }

  public @Nullable Column column(String columnName) {
    return columns.get(columnName.toLowerCase(Locale.ROOT));
  }

  public boolean hasKey(List<String> names) {
    return key.size() == names.size()
        && names.stream().allMatch(column -> key.stream().anyMatch(column::equalsIgnoreCase));
  }
}
