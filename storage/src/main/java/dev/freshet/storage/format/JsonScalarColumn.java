package dev.freshet.storage.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.JsonRowDecoder.Problem;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.FlatVector;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A column of scalars. A JSON number or Boolean is read by its text, as a string is, so no digit
/// passes through a double.
final class JsonScalarColumn extends JsonColumn {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern SECONDS =
      Pattern.compile("-?\\d{1,20}(\\.\\d{1,30})?([eE][+-]?\\d{1,2})?");

  private final ScalarType type;
  private final ColumnParser values;
  private final Field limits;

  JsonScalarColumn(Context context, String path, Field field, ScalarType type) {
    super(context, path);
    this.type = type;
    values =
        new ColumnParser(
            type, context.dateOrders.getOrDefault(path, Notation.PLAIN), context.options.zone());
    limits = field;
  }

  @Override
  void read(JsonParser parser, JsonToken token) throws IOException {
    if (type == ScalarType.JSON
        && !(token == JsonToken.VALUE_STRING && context.options.jsonInStrings())) {
      readJson(parser);
      return;
    }
    if (token.isStructStart()) {
      String shape = token == JsonToken.START_ARRAY ? "an array" : "an object";
      refuse(parser, shape + " is not a valid " + type);
      return;
    }
    char[] text;
    try {
      text = parser.getTextCharacters();
    } catch (IOException unfinishedString) {
      appendNull();
      throw unfinishedString;
    }
    int from = parser.getTextOffset();
    if (type == ScalarType.BYTES && token != JsonToken.VALUE_STRING) {
      refuse(parser, "BYTES takes a string in base64");
    } else if (type == ScalarType.BOOL && token.isBoolean()) {
      values.appendValue(token == JsonToken.VALUE_TRUE);
    } else if (!values.append(text, from, from + parser.getTextLength())) {
      readRareForm(parser, parser.getText());
    } else if (limits.precision() > 0) {
      String broken = values.brokenLimit(limits);
      if (broken != null) {
        context.report(path, broken);
      }
    }
  }

  @Override
  boolean takesNull() {
    return type == ScalarType.JSON && !context.options.jsonInStrings();
  }

  /// Copies the value as text, numbers as they are written, for the JSON type's own rules.
  private void readJson(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = depth == 0 ? parser.currentToken() : parser.nextToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
        }
      } while (depth > 0);
    } catch (IOException malformed) {
      appendNull();
      throw malformed;
    }
    try {
      values.appendValue(JsonValue.parse(text.toString(), false));
    } catch (FreshetException refused) {
      refuse(parser, refused.getMessage());
    }
  }

  private void readRareForm(JsonParser parser, String text) throws IOException {
    Object value =
        switch (type) {
          case TIMESTAMP -> sinceEpoch(text);
          case INT64 -> wholeNumber(parser);
          default -> null;
        };
    if (value != null) {
      values.appendValue(value);
    } else if (type == ScalarType.STRING) {
      refuse(parser, "the string has half of a surrogate pair");
    } else {
      appendNull();
      String cause = FileErrors.quoted(text) + " is not a valid " + type;
      context.report(new Problem(path, cause, new Problem.Unparsed(type, text)));
    }
  }

  /// A TIMESTAMP given as seconds since 1970.
  private static @Nullable Instant sinceEpoch(String text) {
    if (!SECONDS.matcher(text).matches()) {
      return null;
    }
    BigDecimal micros = new BigDecimal(text).movePointRight(6).setScale(0, RoundingMode.HALF_UP);
    boolean inRange =
        micros.compareTo(BigDecimal.valueOf(Longs.MIN_MICROS)) >= 0
            && micros.compareTo(BigDecimal.valueOf(Longs.MAX_MICROS)) <= 0;
    return inRange ? Longs.instant(micros.longValue()) : null;
  }

  /// An INT64 written as `1e3` or `12.000`, which in JSON can mean only one thing.
  private static @Nullable Long wholeNumber(JsonParser parser) throws IOException {
    try {
      return parser.currentToken().isNumeric()
          ? new BigDecimal(parser.getText()).longValueExact()
          : null;
    } catch (ArithmeticException | NumberFormatException _) {
      return null;
    }
  }

  @Override
  void appendNull() {
    values.appendNull();
  }

  @Override
  FlatVector take() {
    return values.take();
  }
}
