package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.freshet.storage.type.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A JSONPath: `$`, then `.key`, `[index]` and quoted keys, perhaps after `lax` or `lax recursive`.
record JsonPath(Mode mode, List<Step> steps) {
  /// How a path treats an array where it expects an object.
  enum Mode {
    /// It matches nothing.
    STRICT,
    /// It looks in the elements.
    LAX,
    /// It looks in the elements of nested arrays too.
    LAX_RECURSIVE
  }

  /// The extractors take `.0` and `[0]` alike for a key or an index. All else goes by `bracketed`.
  ///
  /// @param index the key as a position, or -1 if it is not one
  record Step(String key, long index, boolean bracketed) {
    private static final int MAX_INDEX_DIGITS = 18;

    static Step of(String key, boolean bracketed) {
      if (key.isEmpty() || !key.chars().allMatch(c -> c >= '0' && c <= '9')) {
        return new Step(key, -1, bracketed);
      }
      long index = key.length() > MAX_INDEX_DIGITS ? Long.MAX_VALUE : Long.parseLong(key);
      return new Step(key, index, bracketed);
    }

    @Nullable JsonNode in(JsonNode parent) {
      return bracketed ? parent.get((int) Math.min(index, Integer.MAX_VALUE)) : parent.get(key);
    }
  }

  static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\p{N}_:\\s-]++");

  private static final String PLAIN_STEPS =
      "\\.(?<key>" + PLAIN_KEY + ")|\\[\\s*(?<index>[\\p{L}\\p{N}_-]++)\\s*]|";
  private static final Pattern STANDARD_STEP =
      Pattern.compile(PLAIN_STEPS + "\\.\"(?<quoted>(?:\\\\\"|[^\"])*+)\"");
  private static final Pattern LEGACY_STEP =
      Pattern.compile(PLAIN_STEPS + "\\[\\s*'(?<quoted>(?:\\\\'|[^'])*+)'\\s*]");
  private static final Pattern START =
      Pattern.compile(
          "(?:\\s*(?:(?<recursive>lax\\s+recursive|recursive\\s+lax)|(?<lax>lax))\\s+)?\\$",
          Pattern.CASE_INSENSITIVE);

  /// A path that quotes keys as `."a.b"`, and may have a mode.
  static JsonPath withMode(String text) {
    JsonPath path = parse(text, STANDARD_STEP, "\"");
    return path.mode == Mode.STRICT ? path : path.withNumericIndexes(text);
  }

  static JsonPath standard(String text) {
    return parse(text, STANDARD_STEP, "\"").withoutMode();
  }

  /// A path that quotes keys as `['a.b']`.
  static JsonPath legacy(String text) {
    return parse(text, LEGACY_STEP, "'").withoutMode();
  }

  static JsonPath toChange(String text) {
    return standard(text).withNumericIndexes(text);
  }

  /// Every value that a lax path matches, in order.
  ArrayNode matches(JsonNode root) {
    List<JsonNode> found = List.of(root);
    for (Step step : steps) {
      List<JsonNode> next = new ArrayList<>();
      found.forEach(node -> follow(step, node, true, next));
      found = next;
    }
    return JsonNodeFactory.instance.arrayNode().addAll(found);
  }

  private void follow(Step step, JsonNode node, boolean mayUnwrap, List<JsonNode> found) {
    if (step.bracketed() && !node.isArray()) {
      if (step.index() == 0) {
        found.add(node);
      }
    } else if (!step.bracketed() && node.isArray() && mayUnwrap) {
      node.forEach(element -> follow(step, element, mode == Mode.LAX_RECURSIVE, found));
    } else {
      Optional.ofNullable(step.in(node)).ifPresent(found::add);
    }
  }

  private static JsonPath parse(String text, Pattern stepPattern, String quote) {
    Matcher start = START.matcher(text);
    if (!start.lookingAt()) {
      throw invalidQuery("JSONPath must start with '$'");
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = stepPattern.matcher(text);
    int end = text.endsWith(".") ? text.length() - 1 : text.length();
    for (int at = start.end(); at < end; at = step.end()) {
      if (!step.region(at, end).lookingAt()) {
        throw invalidQuery(
            "Invalid token in JSONPath at: " + ValueText.excerpt(text.substring(at)));
      }
      String quoted = step.group("quoted");
      String key = quoted == null ? step.group("key") : quoted.replace("\\" + quote, quote);
      steps.add(key == null ? Step.of(step.group("index"), true) : Step.of(key, false));
    }
    Mode lax = start.group("lax") == null ? Mode.STRICT : Mode.LAX;
    return new JsonPath(start.group("recursive") == null ? lax : Mode.LAX_RECURSIVE, steps);
  }

  private JsonPath withoutMode() {
    if (mode != Mode.STRICT) {
      throw invalidQuery("A JSONPath may be lax only in JSON_QUERY of a JSON value");
    }
    return this;
  }

  private JsonPath withNumericIndexes(String text) {
    if (steps.stream().anyMatch(step -> step.bracketed() && step.index() < 0)) {
      throw invalidQuery("Invalid array index in JSONPath: " + ValueText.excerpt(text));
    }
    return this;
  }
}
