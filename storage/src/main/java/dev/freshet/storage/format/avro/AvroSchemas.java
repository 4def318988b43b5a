package dev.freshet.storage.format.avro;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/// The Avro schema for some columns, as BigQuery writes it.
final class AvroSchemas {
  /// The property that names the SQL type where Avro's would load as another.
  static final String SQL_TYPE = "sqlType";

  static final List<ScalarType> HELD_AS_TEXT =
      List.of(
          ScalarType.DATE,
          ScalarType.TIME,
          ScalarType.DATETIME,
          ScalarType.JSON,
          ScalarType.INTERVAL);

  private AvroSchemas() {}

  /// A record named `name`. Those within it are named by their positions, and so are distinct.
  static Schema record(String name, List<Field> fields, boolean logicalTimes) {
    List<Schema.Field> members = new ArrayList<>();
    for (Field field : fields) {
      Schema item =
          Fields.itemType(field) instanceof ScalarType scalar
              ? scalar(scalar, logicalTimes)
              : record(name + "_" + members.size(), Fields.partsOf(field), logicalTimes);
      Schema schema =
          field.type() instanceof ArrayType
              ? Schema.createArray(item)
              : field.required() ? item : Schema.createUnion(Schema.create(Schema.Type.NULL), item);
      try {
        members.add(new Schema.Field(field.name(), schema, field.description()));
      } catch (AvroRuntimeException _) {
        throw FreshetException.invalid(
            "Avro cannot name a field \"%s\": its names have only letters, digits and underscores"
                .formatted(field.name()));
      }
    }
    return Schema.createRecord(name, null, null, false, members);
  }

  private static Schema scalar(ScalarType type, boolean logicalTimes) {
    return switch (type) {
      case BOOL -> Schema.create(Schema.Type.BOOLEAN);
      case INT64 -> Schema.create(Schema.Type.LONG);
      case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
      case STRING -> Schema.create(Schema.Type.STRING);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case NUMERIC -> decimal(Decimals.PRECISION, Decimals.SCALE);
      case BIGNUMERIC ->
          decimal(BigNumerics.WHOLE_DIGITS + 1 + BigNumerics.SCALE, BigNumerics.SCALE);
      case TIMESTAMP -> noted(type, Schema.Type.LONG, "timestamp-micros");
      case DATE -> logicalTimes ? noted(type, Schema.Type.INT, "date") : text(type);
      case TIME -> logicalTimes ? noted(type, Schema.Type.LONG, "time-micros") : text(type);
      case DATETIME -> logicalTimes ? noted(type, Schema.Type.STRING, "datetime") : text(type);
      case JSON, INTERVAL -> text(type);
    };
  }

  private static Schema decimal(int precision, int scale) {
    return LogicalTypes.decimal(precision, scale).addToSchema(Schema.create(Schema.Type.BYTES));
  }

  private static Schema text(ScalarType type) {
    return noted(type, Schema.Type.STRING, null);
  }

  private static Schema noted(ScalarType type, Schema.Type held, @Nullable String logical) {
    Schema schema = Schema.create(held);
    if (logical != null) {
      schema.addProp(LogicalType.LOGICAL_TYPE_PROP, logical);
    }
    schema.addProp(SQL_TYPE, type.name());
    return schema;
  }
}
