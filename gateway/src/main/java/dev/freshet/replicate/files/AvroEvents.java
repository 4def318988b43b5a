package dev.freshet.replicate.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.storage.error.FreshetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/// Datastream's Avro as the JSON that its other format has, with the types that Avro declares.
final class AvroEvents {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private AvroEvents() {}

  static Map<String, String> types(Schema event) {
    Map<String, String> types = new LinkedHashMap<>();
    Schema.Field payload = event.getType() == Schema.Type.RECORD ? event.getField("payload") : null;
    if (payload == null || present(payload.schema()).getType() != Schema.Type.RECORD) {
      throw FreshetException.invalid("its records have no payload");
    }
    present(payload.schema())
        .getFields()
        .forEach(field -> types.put(field.name(), type(present(field.schema()))));
    return types;
  }

  static JsonNode json(Schema declared, @Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    }
    Schema schema =
        declared.isUnion()
            ? declared.getTypes().get(GenericData.get().resolveUnion(declared, value))
            : declared;
    return switch (value) {
      case GenericRecord record -> record(schema, record);
      case Collection<?> items ->
          NODES
              .arrayNode()
              .addAll(items.stream().map(it -> json(schema.getElementType(), it)).toList());
      case Map<?, ?> entries -> {
        ObjectNode object = NODES.objectNode();
        entries.forEach(
            (key, item) -> object.set(String.valueOf(key), json(schema.getValueType(), item)));
        yield object;
      }
      case ByteBuffer buffer -> {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        yield bytes(schema, bytes);
      }
      case GenericData.Fixed fixed -> bytes(schema, fixed.bytes());
      case Boolean truth -> NODES.booleanNode(truth);
      case Integer number -> whole(schema, number);
      case Long number -> whole(schema, number);
      default -> NODES.textNode(value.toString());
    };
  }

  private static String type(Schema schema) {
    return switch (logical(schema)) {
      case "date" -> "DATE";
      case "time-millis", "time-micros" -> "TIME";
      case "timestamp-millis", "timestamp-micros", "timestampTz" -> "TIMESTAMP";
      case "datetime", "local-timestamp-millis", "local-timestamp-micros" -> "DATETIME";
      case "number" -> "BIGNUMERIC";
      case "json" -> "JSON";
      default ->
          schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
              ? SourceColumn.decimalType(decimal.getPrecision(), decimal.getScale())
              : switch (schema.getType()) {
                case BOOLEAN -> "BOOL";
                case INT, LONG -> "INT64";
                case FLOAT, DOUBLE -> "FLOAT64";
                case BYTES, FIXED -> "BYTES";
                case STRING, ENUM, NULL -> "STRING";
                case RECORD, ARRAY, MAP, UNION -> "JSON";
              };
    };
  }

  /// Datastream has records for a DATETIME and for a TIMESTAMP with its zone.
  private static String logical(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD) {
      return requireNonNullElse(schema.getProp("logicalType"), "");
    }
    List<String> fields = schema.getFields().stream().map(Schema.Field::name).toList();
    boolean known =
        (schema.getName().equals("datetime") && fields.equals(List.of("date", "time")))
            || (schema.getName().equals("timestampTz") && fields.contains("timestamp"));
    return known ? schema.getName() : "";
  }

  private static JsonNode record(Schema schema, GenericRecord record) {
    ObjectNode object = NODES.objectNode();
    schema
        .getFields()
        .forEach(field -> object.set(field.name(), json(field.schema(), record.get(field.pos()))));
    return switch (logical(schema)) {
      case "datetime" ->
          NODES.textNode(object.path("date").asText() + "T" + object.path("time").asText());
      case "timestampTz" -> object.path("timestamp");
      default -> object;
    };
  }

  private static JsonNode bytes(Schema schema, byte[] bytes) {
    return NODES.textNode(
        schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
            ? new BigDecimal(new BigInteger(bytes), decimal.getScale()).toPlainString()
            : Base64.getEncoder().encodeToString(bytes));
  }

  private static JsonNode whole(Schema schema, long number) {
    String logical = logical(schema);
    Duration span =
        Duration.of(number, logical.endsWith("millis") ? ChronoUnit.MILLIS : ChronoUnit.MICROS);
    return switch (type(schema)) {
      case "DATE" -> NODES.textNode(LocalDate.ofEpochDay(number).toString());
      case "TIME" ->
          NODES.textNode(
              String.format(
                  Locale.ROOT,
                  "%02d:%02d:%02d.%06d",
                  span.toHours(),
                  span.toMinutesPart(),
                  span.toSecondsPart(),
                  span.toNanosPart() / 1000));
      case "TIMESTAMP" -> NODES.textNode(Instant.EPOCH.plus(span).toString());
      case "DATETIME" -> NODES.textNode(Instant.EPOCH.plus(span).toString().replace("Z", ""));
      default -> NODES.numberNode(number);
    };
  }

  /// What a nullable type is when it is not null.
  private static Schema present(Schema schema) {
    List<Schema> types =
        schema.isUnion()
            ? schema.getTypes().stream().filter(it -> it.getType() != Schema.Type.NULL).toList()
            : List.of();
    return types.size() == 1 ? types.getFirst() : schema;
  }
}
