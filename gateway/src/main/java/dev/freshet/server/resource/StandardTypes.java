package dev.freshet.server.resource;

import static dev.freshet.storage.error.FreshetException.notImplemented;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.stream.Stream;

/// A type as BigQuery's `StandardSqlDataType`.
final class StandardTypes {
  private static final int MAX_DEPTH = 15;

  private StandardTypes() {}

  static ObjectNode toJson(Type type) {
    ObjectNode json = Json.object();
    switch (type) {
      case ScalarType scalar -> json.put("typeKind", scalar.name());
      case ArrayType(Type element) ->
          json.put("typeKind", "ARRAY").set("arrayElementType", toJson(element));
      case StructType struct -> {
        ArrayNode fields =
            json.put("typeKind", "STRUCT").putObject("structType").putArray("fields");
        struct.fields().forEach(field -> fields.add(field(field.name(), field.type())));
      }
    }
    return json;
  }

  /// A `StandardSqlField`.
  static ObjectNode field(String name, Type type) {
    ObjectNode json = Json.object();
    return (name.isEmpty() ? json : json.put("name", name)).set("type", toJson(type));
  }

  static Type read(JsonFields json) {
    return read(json, 0);
  }

  private static Type read(JsonFields json, int depth) {
    if (depth > MAX_DEPTH) {
      throw json.invalid("typeKind", "at most " + MAX_DEPTH + " levels of nesting");
    }
    String kind = json.requiredText("typeKind");
    return switch (kind) {
      case "ARRAY" -> {
        Type element = read(json.object("arrayElementType"), depth + 1);
        if (element instanceof ArrayType) {
          throw json.invalid("arrayElementType", "a type other than ARRAY");
        }
        yield new ArrayType(element);
      }
      case "STRUCT" ->
          new StructType(
              json.object("structType").objects("fields").stream()
                  .map(
                      it ->
                          new StructType.Field(
                              it.text("name", ""), read(it.object("type"), depth + 1)))
                  .toList());
      case "GEOGRAPHY", "RANGE" -> throw notImplemented("the " + kind + " type");
      default ->
          Stream.of(ScalarType.values())
              .filter(it -> it.name().equals(kind))
              .findFirst()
              .orElseThrow(() -> json.invalid("typeKind", "a type such as INT64"));
    };
  }
}
