package dev.freshet.server.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.storage.error.FreshetException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An object in a request, read field by field. A wrong value is refused by its path, and so is a
/// field that nobody read: no option is ignored by accident. A JSON null counts as absent.
public final class JsonFields {
  private final JsonNode object;
  private final String prefix;
  private final Set<String> read = new HashSet<>();

  /// Reads `object`, which messages call `path`. The whole request has the empty path.
  public JsonFields(JsonNode object, String path) {
    if (!object.isObject() && !isAbsent(object)) {
      throw FreshetException.invalid("Invalid value for " + path + ": expected an object");
    }
    this.object = object;
    this.prefix = path.isEmpty() ? "" : path + ".";
  }

  public static boolean isAbsent(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }

  public boolean has(String name) {
    return object.hasNonNull(name);
  }

  /// A field as it was sent, or a missing node.
  public JsonNode get(String name) {
    read.add(name);
    return object.path(name);
  }

  public @Nullable String text(String name) {
    JsonNode value = get(name);
    if (!isAbsent(value) && !value.isTextual()) {
      throw invalid(name, "a string");
    }
    return value.textValue();
  }

  public String text(String name, String fallback) {
    return requireNonNullElse(text(name), fallback);
  }

  public String requiredText(String name) {
    String text = text(name, "");
    if (text.isEmpty()) {
      throw FreshetException.invalid("Required field is missing: " + path(name));
    }
    return text;
  }

  public boolean flag(String name, boolean fallback) {
    JsonNode value = get(name);
    if (isAbsent(value)) {
      return fallback;
    }
    // Python's client writes `True` in a URL.
    return switch (value.asText().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid(name, "true or false");
    };
  }

  /// A whole number that is not negative. Google's clients send 64-bit ones as strings.
  public long count(String name, long fallback) {
    JsonNode value = get(name);
    if (isAbsent(value)) {
      return fallback;
    }
    try {
      long count = Long.parseLong(value.asText());
      if (count >= 0) {
        return count;
      }
    } catch (NumberFormatException _) {
      // Refused below, like a negative number.
    }
    throw invalid(name, "a whole number, 0 or more");
  }

  /// A nested object, which is empty if absent.
  public JsonFields object(String name) {
    return new JsonFields(get(name), path(name));
  }

  /// An array of objects, which is empty if absent.
  public List<JsonFields> objects(String name) {
    JsonNode array = get(name);
    if (!isAbsent(array) && !array.isArray()) {
      throw invalid(name, "an array");
    }
    return IntStream.range(0, array.size())
        .mapToObj(i -> new JsonFields(array.get(i), path(name) + "[" + i + "]"))
        .toList();
  }

  /// An array of strings, which is empty if absent.
  public List<String> strings(String name) {
    JsonNode array = get(name);
    if (!isAbsent(array)
        && !(array.isArray() && array.valueStream().allMatch(JsonNode::isTextual))) {
      throw invalid(name, "an array of strings");
    }
    return array.valueStream().map(JsonNode::asText).toList();
  }

  /// An object of strings, such as labels.
  public Map<String, String> texts(String name) {
    JsonFields entries = object(name);
    return entries.names().stream()
        .collect(Collectors.toMap(key -> key, key -> entries.text(key, "")));
  }

  /// The names of the fields that are present.
  public List<String> names() {
    return object.propertyStream().map(Map.Entry::getKey).filter(this::has).toList();
  }

  /// Lets through fields that change nothing here.
  public void accept(String... names) {
    read.addAll(List.of(names));
  }

  /// Refuses, as a mistake, a field that nobody read.
  public void refuseUnknown() {
    for (String name : names()) {
      if (!read.contains(name)) {
        throw FreshetException.invalid("Unknown field: " + path(name));
      }
    }
  }

  /// Refuses, as one of BigQuery's options that Freshet lacks, a field that nobody read. False and
  /// an empty array or object ask for nothing.
  public void refuseUnbuilt() {
    for (String name : names()) {
      JsonNode value = object.path(name);
      boolean asks = value.isContainerNode() ? !value.isEmpty() : !value.asText().equals("false");
      if (asks && !read.contains(name)) {
        throw FreshetException.notImplemented("the option " + path(name));
      }
    }
  }

  public FreshetException invalid(String name, String expected) {
    return FreshetException.invalid("Invalid value for " + path(name) + ": expected " + expected);
  }

  private String path(String name) {
    return prefix + name;
  }
}
