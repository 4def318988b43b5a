package dev.freshet.loadtests.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A finished query's rows and statistics.
///
/// Integers and decimals are `BigDecimal`, a TIMESTAMP is a `LocalDateTime` in UTC, and arrays and
/// structs are lists.
public record Result(List<List<@Nullable Object>> rows, JsonNode stats) {
  /// Reads all of one query's frames.
  ///
  /// @throws QueryFailure if they end in an error
  public static Result of(List<JsonNode> frames) throws IOException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    JsonNode fields = Client.JSON.createArrayNode();
    for (JsonNode frame : frames) {
      switch (frame.path("type").asText()) {
        case "schema" -> fields = frame.required("fields");
        case "partial", "progress" -> {}
        case "rows" -> {
          for (JsonNode row : frame.required("rows")) {
            rows.add(struct(fields, row));
          }
        }
        case "done" -> {
          return new Result(rows, frame.required("stats"));
        }
        case "error" ->
            throw new QueryFailure(
                frame.path("reason").asText(), frame.path("message").asText(), !rows.isEmpty());
        default -> throw new IOException("Not a frame: " + frame);
      }
    }
    throw new IOException("The reply ended with neither done nor error");
  }

  /// The value of a result that is one integer.
  public long onlyLong() {
    if (rows.size() == 1 && rows.getFirst().getFirst() instanceof BigDecimal number) {
      return number.longValueExact();
    }
    throw new IllegalStateException("Not one integer: " + rows);
  }

  public long stat(String name) {
    return stats.required(name).asLong();
  }

  private static List<@Nullable Object> struct(JsonNode fields, JsonNode values) {
    List<@Nullable Object> struct = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      JsonNode field = fields.required(i);
      struct.add(value(field.required("type").asText(), field.path("fields"), values.get(i)));
    }
    return struct;
  }

  private static @Nullable Object value(String type, JsonNode fields, JsonNode value) {
    if (value.isNull()) {
      return null;
    }
    if (type.startsWith("STRUCT<")) {
      return struct(fields, value);
    }
    if (type.startsWith("ARRAY<")) {
      String elementType = type.substring("ARRAY<".length(), type.length() - 1);
      List<@Nullable Object> elements = new ArrayList<>();
      value.forEach(element -> elements.add(value(elementType, fields, element)));
      return elements;
    }
    String text = value.asText();
    return switch (type) {
      case "BOOL" -> value.booleanValue();
      case "INT64", "NUMERIC" -> new BigDecimal(text);
      case "FLOAT64" -> Double.valueOf(text);
      case "DATE" -> LocalDate.parse(text);
      case "DATETIME" -> LocalDateTime.parse(text);
      case "TIMESTAMP" -> LocalDateTime.ofInstant(Instant.parse(text), ZoneOffset.UTC);
      default -> text;
    };
  }
}
