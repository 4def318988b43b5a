package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.JSON;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.freshet.storage.type.JsonText;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.vector.BytesVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes one value out of JSON text, reading no further than that value. A STRING may be anything,
/// and what is not JSON gives NULL.
enum JsonExtractor {
  /// The value as JSON. From a STRING, JSON's null is NULL.
  QUERY,
  /// A scalar as a STRING, without quotes.
  VALUE,
  /// An array's elements as JSON.
  QUERY_ARRAY,
  /// An array of scalars as STRINGs.
  VALUE_ARRAY;

  /// As BigQuery's, the reader of STRINGs lets some common mistakes pass.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  /// What `steps` lead to in a row's first argument.
  @Nullable Object extract(Row row, List<JsonPath.Step> steps) {
    BytesVector texts = row.call().bytes(0);
    int start = texts.starts()[row.index()];
    try (JsonParser in = FACTORY.createParser(texts.data(), start, texts.length(row.index()))) {
      boolean found = in.nextToken() != null;
      for (int i = 0; found && i < steps.size(); i++) {
        found = enter(in, steps.get(i));
      }
      return found ? read(in, texts.type() == JSON) : null;
    } catch (StreamConstraintsException _) {
      throw invalidQuery("JSON is nested too deeply, or has too long a key or number");
    } catch (JsonProcessingException _) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean enter(JsonParser in, JsonPath.Step step) throws IOException {
    if (in.isExpectedStartObjectToken()) {
      for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
        in.nextToken();
        if (key.equals(step.key())) {
          return true;
        }
        in.skipChildren();
      }
    } else if (in.isExpectedStartArrayToken()) {
      for (long index = 0; in.nextToken() != JsonToken.END_ARRAY; index++) {
        if (index == step.index()) {
          return true;
        }
        in.skipChildren();
      }
    }
    return false;
  }

  private @Nullable Object read(JsonParser in, boolean asJson) throws IOException {
    return switch (this) {
      case QUERY -> asJson || !in.hasToken(JsonToken.VALUE_NULL) ? copy(in, asJson) : null;
      case VALUE -> scalar(in);
      case QUERY_ARRAY, VALUE_ARRAY -> in.isExpectedStartArrayToken() ? elements(in, asJson) : null;
    };
  }

  private @Nullable List<@Nullable Object> elements(JsonParser in, boolean asJson)
      throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      if (this == VALUE_ARRAY && in.currentToken().isStructStart()) {
        return null;
      }
      elements.add(this == VALUE_ARRAY ? scalar(in) : copy(in, asJson));
    }
    return elements;
  }

  private static @Nullable String scalar(JsonParser in) throws IOException {
    return in.currentToken().isStructStart() || in.hasToken(JsonToken.VALUE_NULL)
        ? null
        : in.getText();
  }

  private static Object copy(JsonParser in, boolean asJson) throws IOException {
    try {
      String text = JsonText.text(out -> JsonText.copy(in, out));
      return asJson ? new JsonValue(text) : text;
    } catch (UncheckedIOException malformed) {
      throw requireNonNull(malformed.getCause());
    }
  }
}
