package dev.freshet.server.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// BigQuery's `TableSchema`, to and from fields.
public final class RestSchema {
  private static final Set<String> UNBUILT_TYPES = Set.of("GEOGRAPHY", "RANGE");

  private RestSchema() {}

  /// Reads `{"fields":[…]}`. Types may have their legacy or their GoogleSQL names, in any case.
  public static List<Field> fromJson(JsonNode schema) {
    return fields(new JsonFields(schema, "schema"));
  }

  public static ObjectNode toJson(List<Field> fields) {
    ObjectNode schema = Json.object();
    ArrayNode array = schema.putArray("fields");
    for (int i = 0; i < fields.size(); i++) {
      array.add(toJson(fields.get(i), i));
    }
    return schema;
  }

  /// The scalar type that a schema or a parameter names.
  public static ScalarType scalarType(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    if (upper.equals("DECIMAL") || upper.equals("BIGDECIMAL")) {
      return scalarType(upper.replace("DECIMAL", "NUMERIC"));
    }
    if (UNBUILT_TYPES.contains(upper)) {
      throw FreshetException.notImplemented("the type " + upper);
    }
    return Arrays.stream(ScalarType.values())
        .filter(type -> type.name().equals(upper) || legacyName(type).equals(upper))
        .findAny()
        .orElseThrow(() -> FreshetException.invalid("Unknown type: " + name));
  }

  private static List<Field> fields(JsonFields parent) {
    List<Field> fields = parent.objects("fields").stream().map(RestSchema::field).toList();
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.name().toLowerCase(Locale.ROOT))) {
        throw FreshetException.invalid("Field " + field.name() + " already exists in schema");
      }
    }
    return fields;
  }

  private static Field field(JsonFields json) {
    String name = json.requiredText("name");
    String typeName = json.requiredText("type");
    String mode = json.text("mode", "NULLABLE").toUpperCase(Locale.ROOT);
    if (!List.of("NULLABLE", "REQUIRED", "REPEATED").contains(mode)) {
      throw json.invalid("mode", "NULLABLE, REQUIRED or REPEATED");
    }
    List<Field> parts = fields(json);
    boolean isStruct = typeName.equalsIgnoreCase("RECORD") || typeName.equalsIgnoreCase("STRUCT");
    if (isStruct == parts.isEmpty()) {
      throw json.invalid("fields", isStruct ? "at least one field" : "none, except in a RECORD");
    }
    Type type =
        isStruct
            ? new StructType(
                parts.stream().map(part -> new StructType.Field(part.name(), part.type())).toList())
            : scalarType(typeName);
    long scale = Decimals.isDecimal(type) ? json.count("scale", 0) : 0;
    long precision =
        switch (type) {
          case ScalarType.NUMERIC, ScalarType.BIGNUMERIC -> precision(json, type, scale);
          case ScalarType.STRING, ScalarType.BYTES -> json.count("maxLength", 0);
          default -> 0;
        };
    String description = json.text("description");
    String defaultValue = json.text("defaultValueExpression", "");
    ColumnRounding rounding = ColumnRounding.named(json.text("roundingMode"));
    if (parts.stream().anyMatch(part -> part.defaultValue() != null)) {
      throw FreshetException.notImplemented("a default value within the RECORD " + name);
    }
    // Python's client sends an empty list of tags.
    json.object("policyTags").refuseUnbuilt();
    json.refuseUnbuilt();
    return new Field(
            name,
            mode.equals("REPEATED") ? new ArrayType(type) : type,
            mode.equals("REQUIRED"),
            Math.clamp(precision, 0, Integer.MAX_VALUE),
            (int) scale,
            parts,
            description,
            defaultValue.isEmpty() ? null : defaultValue,
            null)
        .withRounding(rounding);
  }

  private static long precision(JsonFields json, Type type, long scale) {
    if (scale > Decimals.maxScale(type)) {
      throw json.invalid("scale", "0 to " + Decimals.maxScale(type));
    }
    long precision = json.count("precision", 0);
    long least = Math.max(1, scale);
    long most = Decimals.maxWholeDigits(type) + scale;
    if ((json.has("precision") || json.has("scale")) && (precision < least || precision > most)) {
      throw json.invalid("precision", least + " to " + most);
    }
    return precision;
  }

  private static ObjectNode toJson(Field field, int index) {
    Type type = field.type() instanceof ArrayType(Type element) ? element : field.type();
    String scalarMode = field.required() ? "REQUIRED" : "NULLABLE";
    ObjectNode json =
        Json.object()
            .put("name", field.name().isEmpty() ? "_field_" + (index + 1) : field.name())
            .put("type", legacyName(type))
            .put("mode", field.type() instanceof ArrayType ? "REPEATED" : scalarMode);
    if (type instanceof StructType(List<StructType.Field> members)) {
      json.setAll(
          toJson(
              field.fields().isEmpty()
                  ? members.stream().map(member -> Field.of(member.name(), member.type())).toList()
                  : field.fields()));
    } else if (field.precision() > 0 && Decimals.isDecimal(type)) {
      json.put("precision", Integer.toString(field.precision()));
      json.put("scale", Integer.toString(field.scale()));
    } else if (field.precision() > 0) {
      json.put("maxLength", Integer.toString(field.precision()));
    }
    if (field.description() != null) {
      json.put("description", field.description());
    }
    if (field.rounding() != null) {
      json.put("roundingMode", field.rounding().name());
    }
    if (field.defaultValue() != null) {
      json.put("defaultValueExpression", field.defaultValue());
    }
    return json;
  }

  private static String legacyName(Type type) {
    return switch (type) {
      case ScalarType.INT64 -> "INTEGER";
      case ScalarType.FLOAT64 -> "FLOAT";
      case ScalarType.BOOL -> "BOOLEAN";
      case StructType _ -> "RECORD";
      default -> type.toString();
    };
  }
}
