package dev.freshet.cli.display;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.List;

/// A column of a result, or a field of a STRUCT, as a `schema` frame describes it.
public record Column(String name, String type, List<Column> fields) {
  public static List<Column> listOf(JsonNode fields) {
    return fields
        .valueStream()
        .map(
            f ->
                new Column(
                    f.path("name").asText(), f.path("type").asText(), listOf(f.path("fields"))))
        .toList();
  }

  /// A row or a STRUCT as an object. A field with no name, or a repeated one, goes by its position.
  static ObjectNode object(List<Column> fields, JsonNode values) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < fields.size(); i++) {
      String name = fields.get(i).name();
      while (name.isEmpty() || object.has(name)) {
        name = (name.isEmpty() ? "_field" : name) + "_" + (i + 1);
      }
      object.set(name, fields.get(i).json(values.path(i)));
    }
    return object;
  }

  /// A value as it came, but with STRUCTs as objects.
  private JsonNode json(JsonNode value) {
    if (fields.isEmpty() || value.isNull()) {
      return value;
    }
    if (type.startsWith("STRUCT")) {
      return object(fields, value);
    }
    ArrayNode elements = JsonNodeFactory.instance.arrayNode();
    value.forEach(element -> elements.add(element.isNull() ? element : object(fields, element)));
    return elements;
  }

  /// A value that is not NULL, as text. One with parts is JSON.
  String text(JsonNode value) {
    double size = Math.abs(value.doubleValue());
    // Java would write ten million as 1.0E7.
    if (value.isDouble() && size >= 1e7 && size < 1e15) {
      return BigDecimal.valueOf(value.doubleValue()).toPlainString();
    }
    return value.isArray() ? json(value).toString() : value.asText();
  }

  boolean isNumber() {
    return type.equals("INT64") || type.equals("FLOAT64") || type.endsWith("NUMERIC");
  }
}
