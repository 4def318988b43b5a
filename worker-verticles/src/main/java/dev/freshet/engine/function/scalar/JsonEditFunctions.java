package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.CallSite;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.JsonValue;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes JSON from other values, and changes it.
final class JsonEditFunctions {
  private static final String EDITS = "JSON, PAIR... -> JSON";

  static final List<Declaration> ALL =
      List.of(
          function(
                  "PARSE_JSON(text[, wide_number_mode => 'exact'])",
                  "JSON from text. A number that would lose digits is an error unless the mode is"
                      + " `'round'`.")
              .example("TO_JSON_STRING(PARSE_JSON('[1, 2.50]'))", "'[1,2.5]'")
              .named("wide_number_mode", STRING, "exact")
              .rows(
                  "STRING -> JSON",
                  row -> JsonValue.parse(row.text(0), JsonConversions.rounds(row.text(1)))),
          function(
                  "TO_JSON(x[, stringify_wide_numbers => FALSE])",
                  "Any value as JSON. NULL is JSON's null.")
              .example("JSON_TYPE(TO_JSON(STRUCT(1 AS a)))", "'object'")
              .named("stringify_wide_numbers", BOOL, false)
              .rows("EACH -> JSON", JsonEditFunctions::toJson, SEES_NULLS),
          function("TO_JSON_STRING(x[, pretty])", "Any value as JSON text.")
              .example("TO_JSON_STRING(STRUCT([1, 2] AS a))", "'{\"a\":[1,2]}'")
              .rows(
                  "EACH, BOOL? -> STRING",
                  row ->
                      row.has(1) && row.isNull(1)
                          ? null
                          : JsonEncoding.TEXT.text(row, 0, row.integer(1, 0) != 0),
                  SEES_NULLS),
          function("JSON_ARRAY([x, ...])", "A JSON array of values of any types.")
              .example("TO_JSON_STRING(JSON_ARRAY(1, 'a', NULL))", "'[1,\"a\",null]'")
              .rows("-> JSON", JsonEditFunctions::array)
              .rows("EACH... -> JSON", JsonEditFunctions::array, SEES_NULLS),
          function(
                  "JSON_OBJECT([key, x, ...]) or JSON_OBJECT(keys, values)",
                  "A JSON object. Of repeated keys the first is kept.")
              .example("TO_JSON_STRING(JSON_OBJECT('b', 1, 'a', TRUE))", "'{\"a\":true,\"b\":1}'")
              .rows("-> JSON", JsonEditFunctions::objectOfPairs)
              .rows("PAIR... -> JSON", JsonEditFunctions::objectOfPairs, SEES_NULLS)
              .rows("ARRAY<STRING>, ARRAY -> JSON", JsonEditFunctions::objectOfArrays, SEES_NULLS),
          function(
                  "JSON_SET(json, path, x, ...[, create_if_missing => TRUE])",
                  "Puts each value at its path.")
              .example("TO_JSON_STRING(JSON_SET(JSON '{}', '$.a[1]', 5))", "'{\"a\":[null,5]}'")
              .named("create_if_missing", BOOL, true)
              .preparedRows(EDITS, site -> editing(site, 2, 1, JsonEditFunctions::set), SEES_NULLS),
          function("JSON_REMOVE(json, path, ...)", "Removes the value at each path in turn.")
              .example("TO_JSON_STRING(JSON_REMOVE(JSON '[1, 2, 3]', '$[0]', '$[0]'))", "'[3]'")
              .preparedRows(
                  "JSON, STRING... -> JSON",
                  site -> editing(site, 1, 0, (json, path, _, _) -> json.remove(path)),
                  SEES_NULLS),
          function(
                  "JSON_ARRAY_APPEND(json, path, x, ...[, append_each_element => TRUE])",
                  "Adds each value to the end of the array at its path.")
              .example("TO_JSON_STRING(JSON_ARRAY_APPEND(JSON '[1]', '$', [2, 3]))", "'[1,2,3]'")
              .named("append_each_element", BOOL, true)
              .preparedRows(
                  EDITS,
                  site ->
                      editing(
                          site,
                          2,
                          1,
                          (json, path, row, at) -> json.append(path, elements(row, at + 1))),
                  SEES_NULLS),
          function(
                  "JSON_ARRAY_INSERT(json, path, x, ...[, insert_each_element => TRUE])",
                  "Inserts each value at the index that ends its path.")
              .example("TO_JSON_STRING(JSON_ARRAY_INSERT(JSON '[1]', '$[0]', 0))", "'[0,1]'")
              .named("insert_each_element", BOOL, true)
              .preparedRows(
                  EDITS,
                  site ->
                      editing(
                          site,
                          2,
                          1,
                          (json, path, row, at) -> json.insert(path, elements(row, at + 1))),
                  SEES_NULLS),
          function(
                  "JSON_STRIP_NULLS(json[, path][, include_arrays => TRUE][, remove_empty =>"
                      + " FALSE])",
                  "Removes the nulls at and under a path.")
              .example("TO_JSON_STRING(JSON_STRIP_NULLS(JSON '[1, null]'))", "'[1]'")
              .optional(1, "json_path", STRING, "$")
              .optional(2, "include_arrays", BOOL, true)
              .optional(3, "remove_empty", BOOL, false)
              .preparedRows(
                  "JSON -> JSON",
                  site ->
                      editing(
                          site,
                          1,
                          2,
                          (json, path, row, _) ->
                              json.stripNulls(path, row.integer(2) != 0, row.integer(3) != 0)),
                  SEES_NULLS));

  /// One change, whose path is the argument `at`.
  private interface Edit {
    void apply(JsonEditor json, JsonPath path, Row row, int at);
  }

  private JsonEditFunctions() {}

  /// A call has JSON, then `width` arguments for each change, then `flags`. A NULL path skips its
  /// change, and a NULL flag skips them all.
  private static RowFunction editing(CallSite site, int width, int flags, Edit edit) {
    int firstFlag = site.argumentTypes().size() - flags;
    List<Compiled<JsonPath>> paths =
        IntStream.range(0, firstFlag)
            .mapToObj(at -> new Compiled<>(at, JsonPath::toChange))
            .toList();
    return row -> {
      if (row.isNull(0) || IntStream.range(firstFlag, firstFlag + flags).anyMatch(row::isNull)) {
        return row.nullable(0);
      }
      JsonEditor json = new JsonEditor(row.json(0));
      for (int at = 1; at < firstFlag; at += width) {
        if (!row.isNull(at)) {
          edit.apply(json, paths.get(at).at(row), row, at);
        }
      }
      return json.result();
    };
  }

  private static void set(JsonEditor json, JsonPath path, Row row, int at) {
    json.set(path, JsonEncoding.ROUNDED.tree(row, at + 1), lastFlag(row));
  }

  private static List<JsonNode> elements(Row row, int argument) {
    JsonNode value = JsonEncoding.ROUNDED.tree(row, argument);
    boolean each = lastFlag(row) && row.type(argument) instanceof ArrayType && value.isArray();
    return each ? value.valueStream().toList() : List.of(value);
  }

  private static boolean lastFlag(Row row) {
    return row.integer(row.call().arguments().size() - 1) != 0;
  }

  private static @Nullable JsonValue toJson(Row row) {
    if (row.isNull(1)) {
      return null;
    }
    return JsonValue.of((lastFlag(row) ? JsonEncoding.QUOTED : JsonEncoding.EXACT).tree(row, 0));
  }

  private static JsonValue array(Row row) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    for (int at = 0; row.has(at); at++) {
      array.add(JsonEncoding.ROUNDED.tree(row, at));
    }
    return JsonValue.of(array);
  }

  private static JsonValue objectOfPairs(Row row) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int at = 0; row.has(at); at += 2) {
      object.putIfAbsent(key(row.nullable(at)), JsonEncoding.ROUNDED.tree(row, at + 1));
    }
    return JsonValue.of(object);
  }

  private static JsonValue objectOfArrays(Row row) {
    if (row.isNull(0) || row.isNull(1)) {
      throw invalidQuery("Invalid input to JSON_OBJECT: The keys and values cannot be NULL arrays");
    }
    List<?> keys = (List<?>) row.value(0);
    JsonNode values = JsonEncoding.ROUNDED.tree(row, 1);
    if (keys.size() != values.size()) {
      throw invalidQuery("Invalid input to JSON_OBJECT: The number of keys and values must match");
    }
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < keys.size(); i++) {
      object.putIfAbsent(key(keys.get(i)), values.get(i));
    }
    return JsonValue.of(object);
  }

  private static String key(@Nullable Object key) {
    if (key == null) {
      throw invalidQuery("Invalid input to JSON_OBJECT: A key cannot be NULL");
    }
    return (String) key;
  }
}
