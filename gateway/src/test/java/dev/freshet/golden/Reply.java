package dev.freshet.golden;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The frames that answered one request, read in the notation of the golden files.
record Reply(List<JsonNode> frames) {
  private static final Map<String, String> TYPE_LETTERS =
      Map.ofEntries(
          Map.entry("BOOL", "B"),
          Map.entry("INT64", "I"),
          Map.entry("FLOAT64", "F"),
          Map.entry("NUMERIC", "N"),
          Map.entry("BIGNUMERIC", "G"),
          Map.entry("JSON", "J"),
          Map.entry("INTERVAL", "V"),
          Map.entry("STRING", "T"),
          Map.entry("BYTES", "Y"),
          Map.entry("DATE", "D"),
          Map.entry("TIME", "C"),
          Map.entry("DATETIME", "E"),
          Map.entry("TIMESTAMP", "Z"),
          Map.entry("ARRAY", "A"),
          Map.entry("STRUCT", "S"));

  /// The `done` or `error` frame.
  JsonNode last() {
    return frames.getLast();
  }

  List<String> columns() {
    return items("schema", "fields").map(field -> field.get("name").asText()).toList();
  }

  /// A letter for each column.
  String types() {
    return items("schema", "fields")
        .map(field -> TYPE_LETTERS.get(field.get("type").asText().split("<", 2)[0]))
        .collect(Collectors.joining());
  }

  /// Each row's values, with a space between them. An ARRAY or STRUCT is in brackets.
  List<String> rows() {
    return items("rows", "rows").map(row -> join(row, " ")).toList();
  }

  private Stream<JsonNode> items(String frameType, String list) {
    return frames.stream()
        .filter(frame -> frame.get("type").asText().equals(frameType))
        .flatMap(frame -> frame.get(list).valueStream());
  }

  private static String join(JsonNode values, String separator) {
    return values.valueStream().map(Reply::text).collect(Collectors.joining(separator));
  }

  private static String text(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL -> "NULL";
      case ARRAY -> "[" + join(value, ", ") + "]";
      case NUMBER -> Double.toString(value.doubleValue());
      default -> value.asText().isEmpty() ? "(empty)" : value.asText();
    };
  }
}
