package dev.freshet.server.api.grpc.rows;

import dev.freshet.storage.format.Fields;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// The Arrow schema for some columns, as BigQuery sends it.
final class ArrowSchemas {
  private static final int MAX_DECIMAL256_DIGITS = 76;

  private ArrowSchemas() {}

  static Schema of(List<Field> fields) {
    return new Schema(fields.stream().map(ArrowSchemas::field).toList());
  }

  private static org.apache.arrow.vector.types.pojo.Field field(Field field) {
    if (field.type() instanceof ArrayType) {
      return new org.apache.arrow.vector.types.pojo.Field(
          field.name(),
          FieldType.notNullable(ArrowType.List.INSTANCE),
          List.of(item("item", field, true)));
    }
    return item(field.name(), field, !field.required());
  }

  private static org.apache.arrow.vector.types.pojo.Field item(
      String name, Field field, boolean nullable) {
    FieldType type =
        Fields.itemType(field) instanceof ScalarType scalar
            ? new FieldType(nullable, scalar(scalar, field), null, extension(scalar))
            : new FieldType(nullable, ArrowType.Struct.INSTANCE, null);
    return new org.apache.arrow.vector.types.pojo.Field(
        name, type, of(Fields.partsOf(field)).getFields());
  }

  private static ArrowType scalar(ScalarType type, Field field) {
    return switch (type) {
      case BOOL -> ArrowType.Bool.INSTANCE;
      case INT64 -> new ArrowType.Int(Long.SIZE, true);
      case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case STRING, JSON -> ArrowType.Utf8.INSTANCE;
      case BYTES -> ArrowType.Binary.INSTANCE;
      case NUMERIC -> decimal(field, Decimals.PRECISION, Decimals.SCALE, 128);
      case BIGNUMERIC -> decimal(field, MAX_DECIMAL256_DIGITS, BigNumerics.SCALE, 256);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case DATETIME -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
    };
  }

  private static ArrowType decimal(Field field, int precision, int scale, int bits) {
    return field.precision() > 0
        ? new ArrowType.Decimal(field.precision(), field.scale(), bits)
        : new ArrowType.Decimal(precision, scale, bits);
  }

  private static Map<String, String> extension(ScalarType type) {
    return switch (type) {
      case DATETIME, JSON, INTERVAL ->
          Map.of("ARROW:extension:name", "google:sqlType:" + type.name().toLowerCase(Locale.ROOT));
      default -> Map.of();
    };
  }
}
