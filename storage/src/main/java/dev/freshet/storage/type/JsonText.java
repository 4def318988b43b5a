package dev.freshet.storage.type;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.freshet.storage.memory.HeapLimits;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;

/// Reads and writes JSON by the JSON type's rules for keys, numbers and depth.
public final class JsonText {
  public static final int MAX_DEPTH = 500;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxTokenCount(Long.MAX_VALUE) // Any limit makes the parser count them.
                  .build())
          .build();

  /// By code point, as STRINGs are ordered.
  public static final Comparator<String> KEY_ORDER =
      (left, right) -> Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));

  /// Doubles are written without an exponent from 0.0001 up to this many digits.
  private static final int MAX_PLAIN_DIGITS = 15;

  private JsonText() {}

  /// What writes one value.
  @FunctionalInterface
  public interface Writing {
    void writeTo(JsonGenerator out) throws IOException;
  }

  /// The text that `writing` gives, with strings escaped as in a [JsonValue].
  public static String text(Writing writing) {
    StringWriter text =
        new StringWriter() {
          @Override
          public void write(char[] characters, int from, int length) {
            // Escapes and indentation can make it many times the size of its input.
            HeapLimits.checkStringBytes((long) getBuffer().length() + length);
            super.write(characters, from, length);
          }
        };
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      writing.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /// A decimal as a 64-bit integer if it is written as one and fits, and otherwise as a double.
  private static JsonNode number(String text, boolean round) {
    if (text.chars().allMatch(c -> c == '-' || Character.isDigit(c))) {
      BigInteger whole = new BigInteger(text);
      if (whole.bitLength() < Long.SIZE) {
        return LongNode.valueOf(whole.longValue());
      }
      if (whole.signum() > 0 && whole.bitLength() == Long.SIZE) {
        return BigIntegerNode.valueOf(whole);
      }
    }
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      throw invalidQuery("Invalid JSON: the number " + ValueText.excerpt(text) + " overflows");
    }
    if (!round && !givesBack(value, text)) {
      throw invalidQuery(
          "Input number: "
              + ValueText.excerpt(text)
              + " cannot round-trip through string representation");
    }
    return DoubleNode.valueOf(value);
  }

  /// Reads as [JsonValue#parse] does, but leaves keys in the order that they came.
  public static JsonNode read(String text, boolean round) {
    try (JsonParser in = FACTORY.createParser(text)) {
      if (in.nextToken() == null) {
        throw invalidQuery("Invalid JSON: the text is empty");
      }
      JsonNode tree = read(in, round);
      if (in.nextToken() != null) {
        throw invalidQuery("Invalid JSON: more follows the first value");
      }
      return tree;
    } catch (StreamConstraintsException _) {
      throw invalidQuery(
          "Invalid JSON: it nests more than "
              + MAX_DEPTH
              + " deep, or has too long a key or number");
    } catch (JsonProcessingException malformed) {
      String cause = malformed.getOriginalMessage().split(": enable | \\((?:start|for|not) ", 2)[0];
      throw invalidQuery("Invalid JSON: " + cause + ", in " + ValueText.excerpt(text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Copies the value that `in` is at, with its numbers as they are written.
  public static void copy(JsonParser in, JsonGenerator out) throws IOException {
    for (int depth = 0; ; in.nextToken()) {
      JsonToken token = in.currentToken();
      if (token.isNumeric()) {
        out.writeNumber(in.getText());
      } else {
        out.copyCurrentEvent(in);
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return;
      }
    }
  }

  static void copy(String text, JsonGenerator out) throws IOException {
    try (JsonParser in = FACTORY.createParser(text)) {
      in.nextToken();
      copy(in, out);
    }
  }

  static String write(JsonNode tree) {
    return text(out -> write(out, tree, 1));
  }

  private static JsonNode read(JsonParser in, boolean round) throws IOException {
    HeapLimits.checkParts("a JSON value", in.currentTokenCount());
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        while (in.nextToken() != JsonToken.END_OBJECT) {
          String key = whole(in.currentName());
          in.nextToken();
          object.putIfAbsent(key, read(in, round));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(in, round));
        }
        yield array;
      }
      case VALUE_STRING -> TextNode.valueOf(whole(in.getText()));
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(in.getText(), round);
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(in.getBooleanValue());
      default -> NullNode.instance;
    };
  }

  /// An escape can spell half a character, which UTF-8 cannot hold.
  private static String whole(String text) {
    if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw invalidQuery("Invalid JSON: a string has half of a surrogate pair");
    }
    return text;
  }

  private static boolean givesBack(double value, String text) {
    // An exponent that underflows a double may be beyond BigDecimal's range too.
    return value == 0
        ? text.matches("[-0.]+(?:[eE].*)?")
        : shortest(value).compareTo(new BigDecimal(text)) == 0;
  }

  private static void write(JsonGenerator out, JsonNode node, int depth) throws IOException {
    if (node.isContainerNode() && depth > MAX_DEPTH) {
      throw invalidQuery("JSON may be nested at most " + MAX_DEPTH + " deep");
    }
    if (node.isObject()) {
      out.writeStartObject();
      for (String key : node.propertyStream().map(Map.Entry::getKey).sorted(KEY_ORDER).toList()) {
        out.writeFieldName(key);
        write(out, node.get(key), depth + 1);
      }
      out.writeEndObject();
    } else if (node.isArray()) {
      out.writeStartArray();
      for (JsonNode element : node) {
        write(out, element, depth + 1);
      }
      out.writeEndArray();
    } else if (node.isTextual()) {
      out.writeString(node.textValue());
    } else {
      out.writeRawValue(node.isFloatingPointNumber() ? format(node.doubleValue()) : node.asText());
    }
  }

  /// The shortest digits, with a point or an exponent so that they read back as a double.
  private static String format(double value) {
    if (value == 0) {
      return Double.toString(value);
    }
    BigDecimal digits = shortest(value);
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < MAX_PLAIN_DIGITS
        ? digits.setScale(Math.max(1, digits.scale())).toPlainString()
        : String.format(
            Locale.ROOT, "%se%+03d", digits.movePointLeft(exponent).toPlainString(), exponent);
  }

  /// Java keeps two digits of the least double, where one tells it apart.
  private static BigDecimal shortest(double value) {
    return Math.abs(value) == Double.MIN_VALUE
        ? BigDecimal.valueOf(value < 0 ? -5 : 5, 324)
        : BigDecimal.valueOf(value).stripTrailingZeros();
  }
}
