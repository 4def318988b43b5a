package dev.freshet.engine.function.scalar;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.IntervalText;
import dev.freshet.storage.type.JsonText;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes any SQL value as JSON. The encodings differ in the numbers that a double cannot hold.
enum JsonEncoding {
  /// TO_JSON_STRING's: an integer beyond 2^53, and any decimal with a fraction, is a string.
  TEXT,
  /// Such a number is a string.
  QUOTED,
  /// Such a decimal is an error.
  EXACT,
  /// Such a decimal is rounded.
  ROUNDED;

  private static final BigDecimal MAX_EXACT_INTEGER = BigDecimal.valueOf(1L << 53);

  /// A row's argument as text, with a STRUCT's fields as they come.
  String text(Row row, int argument, boolean pretty) {
    return JsonText.text(
        out -> {
          if (pretty) {
            out.setPrettyPrinter(prettyPrinter());
          }
          write(out, row.type(argument), row.nullable(argument));
        });
  }

  JsonNode tree(Row row, int argument) {
    return JsonText.read(text(row, argument, false), this != EXACT);
  }

  private void write(JsonGenerator out, Type type, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeNull();
      return;
    }
    switch (type) {
      case ArrayType(Type element) -> {
        out.writeStartArray();
        for (Object item : (List<?>) value) {
          write(out, element, item);
        }
        out.writeEndArray();
      }
      case StructType(List<StructType.Field> fields) -> {
        out.writeStartObject();
        for (int i = 0; i < fields.size(); i++) {
          out.writeFieldName(fields.get(i).name());
          write(out, fields.get(i).type(), ((List<?>) value).get(i));
        }
        out.writeEndObject();
      }
      case ScalarType scalar -> writeScalar(out, scalar, value);
    }
  }

  private void writeScalar(JsonGenerator out, ScalarType type, Object value) throws IOException {
    switch (value) {
      case Boolean truth -> out.writeBoolean(truth);
      case Long whole -> writeExact(out, BigDecimal.valueOf(whole));
      case BigDecimal decimal -> writeExact(out, decimal);
      case Double real when Double.isFinite(real) ->
          out.writeNumber(ValueText.format(type, real, ZoneOffset.UTC));
      case JsonValue json -> json.writeTo(out);
      case Interval interval -> out.writeString(IntervalText.iso(interval));
      default -> out.writeString(ValueText.iso(type, value));
    }
  }

  private void writeExact(JsonGenerator out, BigDecimal number) throws IOException {
    boolean fits =
        number.scale() == 0
            ? number.abs().compareTo(MAX_EXACT_INTEGER) <= 0
            : this != TEXT && BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0;
    if (fits || this == EXACT || this == ROUNDED) {
      out.writeNumber(number.toPlainString());
    } else {
      out.writeString(number.toPlainString());
    }
  }

  private static DefaultPrettyPrinter prettyPrinter() {
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    return new DefaultPrettyPrinter(separators)
        .withObjectIndenter(indenter)
        .withArrayIndenter(indenter);
  }
}
