package dev.freshet.storage.format.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;

import dev.freshet.storage.format.Fields;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/// The Parquet schema of an export.
final class ParquetSchemas {
  /// The footer's note that Freshet wrote the file, and so that each LIST was an ARRAY.
  static final String WRITER = "freshet.export";

  /// Starts the footer's note on a leaf whose Parquet type would load as another SQL type.
  static final String TYPE_OF = "freshet.type.";

  static final String LIST = "list";
  static final String ELEMENT = "element";
  static final int NUMERIC_BYTES = 16;
  static final int BIGNUMERIC_BYTES = 32;

  private ParquetSchemas() {}

  /// The schema for some columns. What the footer should say of it goes to `notes`.
  static MessageType of(List<Field> fields, Map<String, String> notes) {
    notes.put(WRITER, "1");
    return new MessageType("schema", members(fields, "", notes));
  }

  private static List<Type> members(List<Field> fields, String prefix, Map<String, String> notes) {
    return fields.stream().map(field -> member(field, prefix + field.name(), notes)).toList();
  }

  private static Type member(Field field, String path, Map<String, String> notes) {
    if (field.type() instanceof ArrayType) {
      // A query's array may have NULL elements.
      Type element =
          item(field, ELEMENT, Repetition.OPTIONAL, path + "." + LIST + "." + ELEMENT, notes);
      return Types.requiredGroup()
          .as(LogicalTypeAnnotation.listType())
          .addField(new GroupType(Repetition.REPEATED, LIST, element))
          .named(field.name());
    }
    Repetition repetition = field.required() ? Repetition.REQUIRED : Repetition.OPTIONAL;
    return item(field, field.name(), repetition, path, notes);
  }

  private static Type item(
      Field field, String name, Repetition repetition, String path, Map<String, String> notes) {
    if (!(Fields.itemType(field) instanceof ScalarType type)) {
      return new GroupType(repetition, name, members(Fields.partsOf(field), path + ".", notes));
    }
    if (type == ScalarType.DATETIME || type == ScalarType.INTERVAL) {
      notes.put(TYPE_OF + path, type.name());
    }
    PrimitiveTypeName physical =
        switch (type) {
          case BOOL -> PrimitiveTypeName.BOOLEAN;
          case DATE -> PrimitiveTypeName.INT32;
          case INT64, TIME, DATETIME, TIMESTAMP -> PrimitiveTypeName.INT64;
          case FLOAT64 -> PrimitiveTypeName.DOUBLE;
          case NUMERIC, BIGNUMERIC -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
          case STRING, BYTES, JSON, INTERVAL -> PrimitiveTypeName.BINARY;
        };
    var builder = Types.primitive(physical, repetition);
    return switch (type) {
      case BOOL, INT64, FLOAT64, BYTES -> builder.named(name);
      case NUMERIC ->
          builder
              .length(NUMERIC_BYTES)
              .as(LogicalTypeAnnotation.decimalType(Decimals.SCALE, Decimals.PRECISION))
              .named(name);
      case BIGNUMERIC ->
          builder
              .length(BIGNUMERIC_BYTES)
              .as(
                  LogicalTypeAnnotation.decimalType(
                      BigNumerics.SCALE, BigNumerics.SCALE + BigNumerics.WHOLE_DIGITS))
              .named(name);
      // Parquet's own INTERVAL has no sign and no microseconds.
      case STRING, INTERVAL -> builder.as(LogicalTypeAnnotation.stringType()).named(name);
      case JSON -> builder.as(LogicalTypeAnnotation.jsonType()).named(name);
      case DATE -> builder.as(LogicalTypeAnnotation.dateType()).named(name);
      case TIME -> builder.as(LogicalTypeAnnotation.timeType(false, MICROS)).named(name);
      case DATETIME, TIMESTAMP ->
          builder
              .as(LogicalTypeAnnotation.timestampType(type == ScalarType.TIMESTAMP, MICROS))
              .named(name);
    };
  }
}
