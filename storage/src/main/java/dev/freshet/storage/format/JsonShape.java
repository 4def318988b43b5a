package dev.freshet.storage.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the values at one place in some JSON objects have in common. Where no SQL type but JSON
/// would keep them all, such as a number in one row and an object in the next, it is JSON.
final class JsonShape {
  /// BigQuery's limits on a table.
  private static final int MAX_DEPTH = 15;

  private static final int MAX_MEMBERS = 10_000;

  private final String key;
  private final int depth;
  private final Set<Notation> chosen;
  private @Nullable ColumnSurvey scalars;
  private @Nullable JsonShape elements;

  /// By key in lower case, in the order that they were first seen.
  private @Nullable Map<String, JsonShape> members;

  private boolean hasNull;
  private boolean isIrregular;

  JsonShape(String key, int depth, Set<Notation> chosen) {
    this.chosen = chosen;
    this.key = key;
    this.depth = depth;
  }

  /// Takes in the value at the parser's current token.
  void observe(JsonParser parser, ColumnSurvey.Origin origin, long line) throws IOException {
    JsonToken token = parser.currentToken();
    isIrregular |= token.isStructStart() && depth > MAX_DEPTH;
    if (isIrregular) {
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      Map<String, JsonShape> known = members();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        isIrregular |= known.size() > MAX_MEMBERS;
        (isIrregular ? this : member(name)).observe(parser, origin, line);
      }
    } else if (token == JsonToken.START_ARRAY) {
      JsonShape items = elements();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.observe(parser, origin, line);
      }
    } else if (token == JsonToken.VALUE_NULL) {
      hasNull = true;
    } else {
      char[] text = parser.getTextCharacters();
      int from = parser.getTextOffset();
      scalars().observe(origin, line, text, from, from + parser.getTextLength());
    }
  }

  /// Adds what was seen at the same place in later rows.
  void merge(JsonShape later) {
    hasNull |= later.hasNull;
    isIrregular |= later.isIrregular || (members != null && members.size() > MAX_MEMBERS);
    if (later.scalars != null) {
      scalars().merge(later.scalars);
    }
    if (later.elements != null) {
      elements().merge(later.elements);
    }
    if (later.members != null && !isIrregular) {
      members();
      later.members.values().forEach(shape -> member(shape.key).merge(shape));
    }
  }

  /// The columns for whole rows of this shape. What the user may not expect goes to `notes`.
  List<Field> columns(String file, List<String> notes) {
    if (isIrregular) {
      throw FreshetException.invalid(file + " has more than " + MAX_MEMBERS + " different keys");
    }
    if (members().isEmpty()) {
      throw FreshetException.invalid(file + " has no keys, so no columns can be inferred from it");
    }
    return parts("", notes).stream().map(part -> Field.of(part.name(), part.type())).toList();
  }

  /// Adds, by path, the order of day and month that the values of each of `fields` show.
  void findDateOrders(String prefix, List<Field> fields, Map<String, Notation> orders) {
    List<JsonShape> shapes = List.copyOf(members().values());
    List<Integer> positions =
        ColumnNames.match(
            shapes.stream().map(shape -> shape.key).toList(),
            fields.stream().map(Field::name).toList());
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      String path = prefix + field.name();
      JsonShape shape =
          positions.contains(i)
              ? shapes.get(positions.indexOf(i))
              : new JsonShape(path, depth, chosen);
      JsonShape item = shape.elements == null ? shape : shape.elements;
      switch (Fields.itemType(field)) {
        case StructType _ -> item.findDateOrders(path + ".", Fields.partsOf(field), orders);
        case ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIMESTAMP ->
            item.scalars()
                .conclude(path)
                .map(Reading::notation)
                .filter(notation -> notation != Notation.PLAIN)
                .or(() -> chosen.stream().findAny())
                .ifPresent(notation -> orders.put(path, notation));
        default -> {}
      }
    }
  }

  private List<StructType.Field> parts(String prefix, List<String> notes) {
    return members().values().stream()
        .map(shape -> new StructType.Field(shape.key, shape.type(prefix + shape.key, notes)))
        .toList();
  }

  private Type type(String path, List<String> notes) {
    if (needsJson()) {
      notes.add(path + " is JSON, since no other type keeps all its values");
      return ScalarType.JSON;
    }
    if (elements != null) {
      return new ArrayType(elements.type(path, notes));
    }
    if (members != null) {
      return new StructType(parts(path + ".", notes));
    }
    scalars().note(path).ifPresent(notes::add);
    return scalars().conclude(path).map(Reading::type).orElse(ScalarType.STRING);
  }

  private boolean needsJson() {
    int kinds = (scalars == null ? 0 : 1) + (elements == null ? 0 : 1) + (members == null ? 0 : 1);
    return isIrregular
        || kinds > 1
        || (elements != null && (elements.hasNull || elements.elements != null))
        || (members != null && (members.isEmpty() || members.containsKey("")));
  }

  private JsonShape member(String name) {
    return members()
        .computeIfAbsent(
            name.toLowerCase(Locale.ROOT), _ -> new JsonShape(name, depth + 1, chosen));
  }

  private Map<String, JsonShape> members() {
    members = members == null ? new LinkedHashMap<>() : members;
    return members;
  }

  private JsonShape elements() {
    elements = elements == null ? new JsonShape(key, depth, chosen) : elements;
    return elements;
  }

  private ColumnSurvey scalars() {
    scalars = scalars == null ? ColumnSurvey.ofJson(chosen) : scalars;
    return scalars;
  }
}
