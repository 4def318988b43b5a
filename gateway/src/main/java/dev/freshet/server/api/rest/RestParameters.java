package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.JsonValues;
import dev.freshet.server.json.RestSchema;
import dev.freshet.server.statement.Parameters;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.time.ZoneId;
import java.util.Locale;

/// Reads BigQuery's `QueryParameter`.
final class RestParameters {
  private RestParameters() {}

  static Parameters.Given given(JsonFields parameter, ZoneId zone) {
    return new Parameters.Given(
        parameter.text("name", ""),
        () -> {
          Type type = type(parameter.object("parameterType"));
          JsonNode value = unwrap(type, parameter.object("parameterValue"));
          return new Literal(JsonValues.read(type, value, zone), type);
        });
  }

  private static Type type(JsonFields json) {
    String name = json.requiredText("type");
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "ARRAY" -> {
        Type element = type(json.object("arrayType"));
        if (element instanceof ArrayType) {
          throw json.invalid("arrayType", "a type other than ARRAY");
        }
        yield new ArrayType(element);
      }
      case "STRUCT", "RECORD" ->
          new StructType(
              json.objects("structTypes").stream()
                  .map(f -> new StructType.Field(f.text("name", ""), type(f.object("type"))))
                  .toList());
      default -> RestSchema.scalarType(name);
    };
  }

  /// A `QueryParameterValue` in the streaming protocol's encoding.
  private static JsonNode unwrap(Type type, JsonFields json) {
    JsonNode value =
        switch (type) {
          case ScalarType _ -> json.get("value");
          // An empty array omits `arrayValues`, so no array can be NULL.
          case ArrayType(Type element) ->
              Json.array()
                  .addAll(
                      json.objects("arrayValues").stream().map(e -> unwrap(element, e)).toList());
          case StructType struct ->
              json.has("structValues")
                  ? unwrapFields(struct, json.object("structValues"))
                  : NullNode.getInstance();
        };
    json.refuseUnknown();
    return value;
  }

  private static JsonNode unwrapFields(StructType type, JsonFields values) {
    ArrayNode fields = Json.array();
    for (StructType.Field field : type.fields()) {
      fields.add(unwrap(field.type(), values.object(field.name())));
    }
    values.refuseUnknown();
    return fields;
  }
}
