package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.function.Operators;
import dev.freshet.storage.type.JsonText;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads JSON, whether it is of that type or in a STRING.
final class JsonFunctions {
  private static final String QUERY = "STRING|JSON, STRING? -> STRING|JSON";
  private static final String VALUE = "STRING|JSON, STRING? -> STRING";
  private static final String QUERY_ARRAY = "STRING|JSON, STRING? -> ARRAY<STRING>|ARRAY<JSON>";
  private static final String VALUE_ARRAY = "STRING|JSON, STRING? -> ARRAY<STRING>";

  static final List<Declaration> ALL =
      List.of(
          operator(
                  Operators.JSON_PART,
                  "json.key, json['key'], json[index]",
                  "A member of an object or an element of an array, or NULL if there is none.")
              .example("INT64((JSON '{\"a\": [4, 5]}').a[1])", "5")
              .rows("JSON, STRING|INT64 -> JSON", JsonFunctions::part),
          function(
                  "JSON_QUERY(json, path)",
                  "The value at a path, as JSON. A lax path gives an array of its matches.")
              .example("JSON_QUERY('{\"a\": [1, 2]}', '$.a')", "'[1,2]'")
              .preparedRows(
                  "STRING, STRING? -> STRING",
                  _ -> extracting(JsonExtractor.QUERY, JsonPath::standard))
              .preparedRows("JSON, STRING? -> JSON", _ -> query()),
          function("JSON_VALUE(json[, path])", "The scalar at a path, or NULL for anything else.")
              .example("JSON_VALUE('{\"a.b\": \"x\"}', '$.\"a.b\"')", "'x'")
              .preparedRows(VALUE, _ -> extracting(JsonExtractor.VALUE, JsonPath::standard)),
          function(
                  "JSON_QUERY_ARRAY(json[, path])", "The elements of the array at a path, as JSON.")
              .example("JSON_QUERY_ARRAY('[1, \"a\"]')", "['1', '\"a\"']")
              .preparedRows(
                  QUERY_ARRAY, _ -> extracting(JsonExtractor.QUERY_ARRAY, JsonPath::standard)),
          function("JSON_VALUE_ARRAY(json[, path])", "The elements of an array of scalars.")
              .example("JSON_VALUE_ARRAY('[1, \"a\"]')", "['1', 'a']")
              .preparedRows(
                  VALUE_ARRAY, _ -> extracting(JsonExtractor.VALUE_ARRAY, JsonPath::standard)),
          legacy("JSON_EXTRACT", QUERY, JsonExtractor.QUERY)
              .example("JSON_EXTRACT('{\"a.b\": [1]}', \"$['a.b']\")", "'[1]'"),
          legacy("JSON_EXTRACT_SCALAR", VALUE, JsonExtractor.VALUE)
              .example("JSON_EXTRACT_SCALAR('[true]', '$[0]')", "'true'"),
          legacy("JSON_EXTRACT_ARRAY", QUERY_ARRAY, JsonExtractor.QUERY_ARRAY)
              .example("JSON_EXTRACT_ARRAY('[[1], 2]')", "['[1]', '2']"),
          legacy("JSON_EXTRACT_STRING_ARRAY", VALUE_ARRAY, JsonExtractor.VALUE_ARRAY)
              .example("JSON_EXTRACT_STRING_ARRAY('[\"a\"]')", "['a']"),
          function("JSON_TYPE(json)", "`object`, `array`, `string`, `number`, `boolean` or `null`.")
              .example("JSON_TYPE(JSON '1.5')", "'number'")
              .rows(
                  "JSON -> STRING",
                  row -> row.json(0).getNodeType().name().toLowerCase(Locale.ROOT),
                  INFALLIBLE),
          function(
                  "JSON_KEYS(json[, max_depth][, mode => 'strict'])",
                  "The paths of the keys, in order. `'lax'` looks in arrays too, and `'lax"
                      + " recursive'` in arrays of arrays.")
              .example("JSON_KEYS(JSON '{\"a\": {\"b\": 1}}')", "['a', 'a.b']")
              .optional(1, "max_depth", INT64, null)
              .named("mode", STRING, "strict")
              .rows("JSON -> ARRAY<STRING>", JsonFunctions::keys, SEES_NULLS),
          function("JSON_FLATTEN(json)", "The values that are not arrays, from any nest of arrays.")
              .example("ARRAY_LENGTH(JSON_FLATTEN(JSON '[1, [[2], 3]]'))", "3")
              .rows(
                  "JSON -> ARRAY<JSON>",
                  row -> flatten(row.json(0), new ArrayList<>()),
                  INFALLIBLE),
          function("BOOL(json)", "A JSON boolean. Anything else is an error.")
              .example("BOOL(JSON 'true')", "TRUE")
              .rows("JSON -> BOOL", row -> JsonConversions.toBool(row.json(0))),
          function("INT64(json)", "A JSON number with no fraction. Anything else is an error.")
              .example("INT64(JSON '10.0')", "10")
              .rows("JSON -> INT64", row -> JsonConversions.toInteger(row.json(0))),
          function(
                  "FLOAT64(json[, wide_number_mode => 'round'])",
                  "A JSON number. With `'exact'`, to lose digits is an error.")
              .example("FLOAT64(JSON '2.5')", "2.5")
              .named("wide_number_mode", STRING, "round")
              .rows(
                  "JSON -> FLOAT64",
                  row -> JsonConversions.toFloat(row.json(0), JsonConversions.rounds(row.text(1)))),
          lax(BOOL, JsonConversions::laxBool).example("LAX_BOOL(JSON '\"TRUE\"')", "TRUE"),
          lax(INT64, JsonConversions::laxInteger).example("LAX_INT64(JSON '\"2.5\"')", "3"),
          lax(FLOAT64, JsonConversions::laxFloat).example("LAX_FLOAT64(JSON '\"1e2\"')", "100.0"),
          lax(STRING, JsonConversions::laxText).example("LAX_STRING(JSON '10.0')", "'10'"));

  private JsonFunctions() {}

  private static Declaration legacy(String name, String signature, JsonExtractor extractor) {
    return function(
            name + "(json[, path])", "`JSON_" + extractor + "`, with keys quoted as `['a.b']`.")
        .preparedRows(signature, _ -> extracting(extractor, JsonPath::legacy));
  }

  private static Declaration lax(ScalarType type, Function<JsonNode, @Nullable Object> conversion) {
    return function(
            "LAX_" + type + "(json)",
            "A JSON scalar as " + type + ", or NULL if it does not convert.")
        .rows("JSON -> " + type, row -> conversion.apply(row.json(0)), INFALLIBLE);
  }

  private static RowFunction extracting(
      JsonExtractor extractor, Function<String, JsonPath> parser) {
    Compiled<JsonPath> paths = new Compiled<>(1, parser);
    return row -> extractor.extract(row, row.has(1) ? paths.at(row).steps() : List.of());
  }

  private static RowFunction query() {
    Compiled<JsonPath> paths = new Compiled<>(1, JsonPath::withMode);
    return row -> {
      if (!row.has(1)) {
        return row.value(0);
      }
      JsonPath path = paths.at(row);
      return path.mode() == JsonPath.Mode.STRICT
          ? JsonExtractor.QUERY.extract(row, path.steps())
          : JsonValue.of(path.matches(row.json(0)));
    };
  }

  private static @Nullable Object part(Row row) {
    boolean isIndex = row.type(1) == INT64;
    BytesVector texts = row.call().bytes(0);
    if (texts.data()[texts.starts()[row.index()]] != (isIndex ? '[' : '{')) {
      return null;
    }
    JsonPath.Step step =
        isIndex
            ? new JsonPath.Step("", row.integer(1), true)
            : new JsonPath.Step(row.text(1), -1, false);
    return JsonExtractor.QUERY.extract(row, List.of(step));
  }

  private static List<JsonValue> flatten(JsonNode json, List<JsonValue> leaves) {
    if (json.isArray()) {
      json.forEach(element -> flatten(element, leaves));
    } else {
      leaves.add(JsonValue.of(json));
    }
    return leaves;
  }

  private static @Nullable List<String> keys(Row row) {
    if (row.isNull(0) || row.isNull(2)) {
      return null;
    }
    long depth = row.isNull(1) ? Long.MAX_VALUE : row.integer(1);
    if (depth <= 0) {
      throw invalidQuery("max_depth must be positive");
    }
    JsonPath.Mode mode =
        switch (row.text(2).toLowerCase(Locale.ROOT)) {
          case "strict" -> JsonPath.Mode.STRICT;
          case "lax" -> JsonPath.Mode.LAX;
          case "lax recursive" -> JsonPath.Mode.LAX_RECURSIVE;
          default ->
              throw invalidQuery("Invalid JSON mode specified: " + ValueText.excerpt(row.text(2)));
        };
    Set<String> keys = new TreeSet<>(JsonText.KEY_ORDER);
    addKeys(row.json(0), "", depth, mode, keys);
    return List.copyOf(keys);
  }

  private static void addKeys(
      JsonNode json, String prefix, long depth, JsonPath.Mode mode, Set<String> keys) {
    if (json.isArray() && mode != JsonPath.Mode.STRICT) {
      for (JsonNode element : json) {
        if (!element.isArray() || mode == JsonPath.Mode.LAX_RECURSIVE) {
          addKeys(element, prefix, depth, mode, keys);
        }
      }
    }
    for (Map.Entry<String, JsonNode> member : json.properties()) {
      String key = member.getKey();
      boolean plain = JsonPath.PLAIN_KEY.matcher(key).matches();
      String path = prefix + (plain ? key : '"' + key.replace("\"", "\\\"") + '"');
      keys.add(path);
      if (depth > 1) {
        addKeys(member.getValue(), path + ".", depth - 1, mode, keys);
      }
    }
  }
}
