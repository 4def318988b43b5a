package dev.freshet.server.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// SQL values as JSON, in each of the APIs' encodings. A NULL array is written as an empty one.
public enum JsonValues {
  /// The streaming protocol's: a row or a STRUCT is an array, and BOOL and FLOAT64 are JSON's own.
  STREAM,
  /// BigQuery's `{"f":[{"v":"1"}]}`, with every scalar a string and TIMESTAMP in decimal seconds.
  REST_SECONDS,
  /// The same, with TIMESTAMP in microseconds.
  REST_MICROS,
  /// The same, with TIMESTAMP in ISO 8601.
  REST_ISO;

  private static final DateTimeFormatter WHOLE_SECONDS =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);

  /// Writes each row as the next element of the array that `out` is in.
  public void writeRows(JsonGenerator out, Batch rows) throws IOException {
    List<FlatVector> columns =
        rows.columns().stream().map(column -> column.flatten(Allocator.HEAP)).toList();
    for (int row = 0; row < rows.size(); row++) {
      writeTuple(out, columns, row);
    }
  }

  /// The boxed value of JSON in the [#STREAM] encoding. Any scalar may also come as a string.
  public static @Nullable Object read(Type type, JsonNode json, ZoneId zone) {
    if (JsonFields.isAbsent(json)) {
      return null;
    }
    return switch (type) {
      case ScalarType scalar when json.isValueNode() ->
          scalar == ScalarType.BYTES
              ? base64(json.asText())
              : ValueText.parse(scalar, json.asText(), zone);
      case ArrayType(Type element) when json.isArray() ->
          readAll(Collections.nCopies(json.size(), element), json, zone);
      case StructType(List<StructType.Field> fields)
          when json.isArray() && json.size() == fields.size() ->
          readAll(fields.stream().map(StructType.Field::type).toList(), json, zone);
      default -> throw FreshetException.invalid("the value does not have the shape of " + type);
    };
  }

  private static List<@Nullable Object> readAll(List<Type> types, JsonNode array, ZoneId zone) {
    List<@Nullable Object> values = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      values.add(read(types.get(i), array.get(i), zone));
    }
    return values;
  }

  private static Bytes base64(String text) {
    try {
      return new Bytes(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException malformed) {
      throw FreshetException.invalid("BYTES must be in base64: " + malformed.getMessage());
    }
  }

  private void writeTuple(JsonGenerator out, List<FlatVector> fields, int row) throws IOException {
    startWrapper(out, "f");
    out.writeStartArray();
    for (FlatVector field : fields) {
      writeCell(out, field, row);
    }
    out.writeEndArray();
    endWrapper(out);
  }

  private void writeCell(JsonGenerator out, FlatVector vector, int row) throws IOException {
    startWrapper(out, "v");
    if (vector instanceof ArrayVector array) {
      out.writeStartArray();
      int end = array.isNull(row) ? 0 : array.ends()[row];
      for (int element = array.starts()[row]; element < end; element++) {
        writeCell(out, array.elements(), element);
      }
      out.writeEndArray();
    } else if (vector.isNull(row)) {
      out.writeNull();
    } else {
      writeValue(out, vector, row);
    }
    endWrapper(out);
  }

  private void writeValue(JsonGenerator out, FlatVector vector, int row) throws IOException {
    switch (vector) {
      case BytesVector text
          when text.type() == ScalarType.STRING || text.type() == ScalarType.JSON ->
          out.writeUTF8String(text.data(), text.starts()[row], text.length(row));
      case LongVector longs when longs.type() == ScalarType.INT64 ->
          out.writeString(Long.toString(longs.values()[row]));
      case LongVector longs when longs.type() == ScalarType.BOOL && this == STREAM ->
          out.writeBoolean(longs.values()[row] != 0);
      // Jackson quotes NaN and the infinities.
      case DoubleVector doubles when this == STREAM -> out.writeNumber(doubles.values()[row]);
      case StructVector struct -> writeTuple(out, struct.fields(), row);
      default -> out.writeString(text((ScalarType) vector.type(), vector.value(row)));
    }
  }

  private String text(ScalarType type, Object value) {
    if (this == STREAM) {
      return ValueText.iso(type, value);
    }
    return switch (value) {
      case Boolean _, Double _ -> value.toString();
      case LocalTime time -> restTime(time);
      case LocalDateTime dateTime -> restDateTime(dateTime);
      case Instant instant when this == REST_ISO ->
          restDateTime(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
      case Instant instant ->
          BigDecimal.valueOf(Longs.unbox(instant), this == REST_SECONDS ? 6 : 0).toPlainString();
      default -> ValueText.iso(type, value);
    };
  }

  private static String restDateTime(LocalDateTime dateTime) {
    return dateTime.toLocalDate() + "T" + restTime(dateTime.toLocalTime());
  }

  /// Google's clients tell the two forms apart by their length.
  private static String restTime(LocalTime time) {
    return time.format(time.equals(time.withNano(0)) ? WHOLE_SECONDS : MICROSECONDS);
  }

  private void startWrapper(JsonGenerator out, String name) throws IOException {
    if (this != STREAM) {
      out.writeStartObject();
      out.writeFieldName(name);
    }
  }

  private void endWrapper(JsonGenerator out) throws IOException {
    if (this != STREAM) {
      out.writeEndObject();
    }
  }
}
