package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableFieldSchema.Mode;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.Objects;

/// A table's columns, as the Write API describes them.
final class TableSchemas {
  private TableSchemas() {}

  static TableSchema of(Layout layout) {
    return TableSchema.newBuilder()
        .addAllFields(layout.columns().stream().map(column -> field(column.field())).toList())
        .build();
  }

  private static TableFieldSchema field(Field field) {
    TableFieldSchema.Builder schema =
        TableFieldSchema.newBuilder()
            .setName(field.name())
            .setType(type(Fields.itemType(field)))
            .setMode(
                field.type() instanceof ArrayType
                    ? Mode.REPEATED
                    : field.required() ? Mode.REQUIRED : Mode.NULLABLE)
            .setDescription(Objects.requireNonNullElse(field.description(), ""))
            .setDefaultValueExpression(Objects.requireNonNullElse(field.defaultValue(), ""));
    Fields.partsOf(field).forEach(part -> schema.addFields(field(part)));
    return field.holdsDecimals()
        ? schema.setPrecision(field.precision()).setScale(field.scale()).build()
        : schema.setMaxLength(field.precision()).build();
  }

  private static TableFieldSchema.Type type(Type type) {
    if (!(type instanceof ScalarType scalar)) {
      return TableFieldSchema.Type.STRUCT;
    }
    return scalar == ScalarType.FLOAT64
        ? TableFieldSchema.Type.DOUBLE
        : TableFieldSchema.Type.valueOf(scalar.name());
  }
}
