package dev.freshet.storage.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;

/// A GoogleSQL type. `toString` gives its SQL spelling.
///
/// Off the hot path a value is boxed: `null` for NULL, the class that [ScalarType] names, or a
/// `List` of values for an ARRAY or a STRUCT.
public sealed interface Type permits ScalarType, ArrayType, StructType {
  /// Reads the JSON form: `"INT64"`, `{"element":…}` or `{"fields":[{"name":…,"type":…}]}`.
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Type fromJson(JsonNode json) {
    if (json.isTextual()) {
      return ScalarType.valueOf(json.textValue());
    }
    if (json.has("element")) {
      return new ArrayType(fromJson(json.get("element")));
    }
    return new StructType(
        json.get("fields")
            .valueStream()
            .map(f -> new StructType.Field(f.get("name").textValue(), fromJson(f.get("type"))))
            .toList());
  }
}
