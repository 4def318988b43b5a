package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.type.JsonText;
import dev.freshet.storage.type.JsonValue;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Changes a JSON tree in place. A change whose path does not fit the tree does nothing.
final class JsonEditor {
  /// Bounds the nulls that one large index would pad an array with.
  private static final int MAX_ARRAY_SIZE = 1_000_000;

  private static final JsonPath.Step ROOT = JsonPath.Step.of("0", true);

  /// The tree is this array's one element, so that it can be replaced as any other value is.
  private final ArrayNode holder = JsonNodeFactory.instance.arrayNode();

  /// Where a value is, or would go.
  private record Place(JsonNode parent, JsonPath.Step step) {
    @Nullable JsonNode value() {
      return step.in(parent);
    }

    boolean fits() {
      return step.bracketed() ? parent.isArray() : parent.isObject();
    }

    <T extends JsonNode> T put(T value) {
      if (parent instanceof ArrayNode array) {
        pad(array, Math.min(step.index(), MAX_ARRAY_SIZE) + 1);
        array.set((int) step.index(), value);
      } else {
        ((ObjectNode) parent).set(step.key(), value);
      }
      return value;
    }
  }

  JsonEditor(JsonNode tree) {
    holder.add(tree);
  }

  JsonValue result() {
    return JsonValue.of(holder.get(0));
  }

  void set(JsonPath path, JsonNode value, boolean create) {
    if (path.steps().size() > JsonText.MAX_DEPTH) {
      throw invalidQuery("JSON may be nested at most " + JsonText.MAX_DEPTH + " deep");
    }
    Place place = find(path.steps(), create);
    if (place != null && (create || place.value() != null)) {
      place.put(value);
    }
  }

  void remove(JsonPath path) {
    if (path.steps().isEmpty()) {
      throw invalidQuery("The JSONPath cannot be '$'");
    }
    Place place = find(path.steps(), false);
    if (place == null || place.value() == null) {
      return;
    }
    if (place.parent() instanceof ArrayNode array) {
      array.remove((int) place.step().index());
    } else {
      ((ObjectNode) place.parent()).remove(place.step().key());
    }
  }

  void append(JsonPath path, List<JsonNode> values) {
    ArrayNode array = arrayAt(path.steps());
    if (array != null) {
      array.addAll(values);
    }
  }

  void insert(JsonPath path, List<JsonNode> values) {
    List<JsonPath.Step> steps = path.steps();
    boolean endsInIndex = !steps.isEmpty() && steps.getLast().bracketed();
    ArrayNode array = endsInIndex ? arrayAt(steps.subList(0, steps.size() - 1)) : null;
    if (array != null) {
      pad(array, steps.getLast().index());
      int index = (int) steps.getLast().index();
      for (JsonNode value : values) {
        array.insert(index++, value);
      }
    }
  }

  void stripNulls(JsonPath path, boolean inArrays, boolean removeEmpty) {
    Place place = find(path.steps(), false);
    JsonNode value = place == null ? null : place.value();
    if (place != null && value != null && strip(value, inArrays, removeEmpty)) {
      place.put(NullNode.instance);
    }
  }

  /// Returns whether what is left of the value should go too.
  private static boolean strip(JsonNode value, boolean inArrays, boolean removeEmpty) {
    boolean mayShrink = value.isObject() || (value.isArray() && inArrays);
    for (Iterator<JsonNode> parts = value.elements(); parts.hasNext(); ) {
      if (strip(parts.next(), inArrays, removeEmpty) && mayShrink) {
        parts.remove();
      }
    }
    return value.isNull() || (removeEmpty && mayShrink && value.isEmpty());
  }

  /// The array at a path, where null becomes an empty one.
  private @Nullable ArrayNode arrayAt(List<JsonPath.Step> steps) {
    Place place = find(steps, false);
    JsonNode value = place == null ? null : place.value();
    if (place != null && value != null && value.isNull()) {
      return place.put(holder.arrayNode());
    }
    return value instanceof ArrayNode array ? array : null;
  }

  /// With `create`, what is missing or null on the way becomes an object or an array.
  private @Nullable Place find(List<JsonPath.Step> steps, boolean create) {
    Place place = new Place(holder, ROOT);
    for (JsonPath.Step step : steps) {
      JsonNode value = place.value();
      if (create && (value == null || value.isNull())) {
        value = place.put(step.bracketed() ? holder.arrayNode() : holder.objectNode());
      }
      if (value == null) {
        return null;
      }
      place = new Place(value, step);
      if (!place.fits()) {
        return null;
      }
    }
    return place;
  }

  private static void pad(ArrayNode array, long size) {
    if (size > Math.max(MAX_ARRAY_SIZE, array.size())) {
      throw invalidQuery("Exceeded maximum array size of " + MAX_ARRAY_SIZE);
    }
    while (array.size() < size) {
      array.addNull();
    }
  }
}
