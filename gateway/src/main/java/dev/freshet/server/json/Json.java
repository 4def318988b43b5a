package dev.freshet.server.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.HeapLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.regex.Pattern;

/// Reads and writes the APIs' JSON documents.
public final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Json() {}

  /// Writes some JSON.
  @FunctionalInterface
  public interface Content {
    void writeTo(JsonGenerator out) throws IOException;
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ArrayNode array() {
    return MAPPER.createArrayNode();
  }

  /// Parses a request, which is one object.
  public static ObjectNode parse(byte[] json) {
    try (JsonParser parser = new Counted(new ExactNumbers(MAPPER.createParser(json)))) {
      if (MAPPER.readTree(parser) instanceof ObjectNode object) {
        return object;
      }
      throw FreshetException.invalid("Invalid JSON: expected an object");
    } catch (JsonProcessingException malformed) {
      throw FreshetException.invalid("Invalid JSON: " + malformed.getOriginalMessage());
    } catch (IOException | NumberFormatException unreadable) {
      throw FreshetException.invalid("Invalid JSON: " + unreadable.getMessage());
    }
  }

  /// A tag that changes when the document does.
  public static String etag(JsonNode json) {
    return UUID.nameUUIDFromBytes(bytes(json)).toString();
  }

  public static byte[] bytes(JsonNode json) {
    return bytes(out -> out.writeTree(json));
  }

  public static byte[] bytes(Content content) {
    var bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
      content.writeTo(out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  /// A tree can take thirty times the memory of its text.
  private static final class Counted extends JsonParserDelegate {
    private int tokens;

    Counted(JsonParser parser) {
      super(parser);
    }

    @Override
    public JsonToken nextToken() throws IOException {
      HeapLimits.checkParts("the request's JSON", ++tokens);
      return super.nextToken();
    }
  }

  /// Keeps every digit of a number, for NUMERIC, and the sign of a zero, for FLOAT64.
  private static final class ExactNumbers extends JsonParserDelegate {
    private static final Pattern NEGATIVE_ZERO = Pattern.compile("-[0.]+([eE].*)?");

    ExactNumbers(JsonParser parser) {
      super(parser);
    }

    @Override
    public NumberTypeFP getNumberTypeFP() throws IOException {
      return NEGATIVE_ZERO.matcher(getText()).matches()
          ? NumberTypeFP.DOUBLE64
          : NumberTypeFP.BIG_DECIMAL;
    }
  }
}
