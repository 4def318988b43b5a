package dev.freshet.storage.format.avro;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.format.FileValues;
import dev.freshet.storage.format.TypeChoices;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/// An Avro schema as a field, and how its values are decoded.
record AvroColumn(Field field, Values values) {
  private static final int MAX_DEPTH = 15;

  /// Decodes one value, boxed as its field's type says.
  interface Values {
    @Nullable Object read(Decoder in) throws IOException;
  }

  static AvroColumn of(Schema record, TypeChoices types) {
    return new Mapper(types).column("", record, 0);
  }

  private record Mapper(TypeChoices types) {
    AvroColumn column(String name, Schema schema, int depth) {
      if (depth > MAX_DEPTH) {
        throw FreshetException.invalid(
            "field %s is recursive, or more than %s records deep".formatted(name, MAX_DEPTH));
      }
      return switch (schema.getType()) {
        case RECORD ->
            struct(name, schema.getFields().stream().map(f -> member(f, depth + 1)).toList());
        case UNION -> union(name, schema.getTypes(), depth);
        case ARRAY -> {
          AvroColumn item = column("element", schema.getElementType(), depth);
          // SQL has no array of arrays.
          boolean nested = item.field.type() instanceof ArrayType;
          yield repeated(name, nested ? struct(name, List.of(item)) : item);
        }
        case MAP -> {
          AvroColumn key = column("key", Schema.create(Schema.Type.STRING), depth);
          AvroColumn value = column("value", schema.getValueType(), depth + 1);
          yield repeated(name, struct(name, List.of(key, value)));
        }
        default -> scalar(name, schema);
      };
    }

    private AvroColumn member(Schema.Field member, int depth) {
      AvroColumn column = column(member.name(), member.schema(), depth);
      Field f = column.field;
      return new AvroColumn(
          new Field(f.name(), f.type(), f.required(), 0, 0, f.fields(), member.doc()),
          in -> {
            try {
              return column.values.read(in);
            } catch (FreshetException e) {
              throw FreshetException.invalid("field " + member.name() + ": " + e.getMessage());
            }
          });
    }

    /// A union of several types besides null is a STRUCT, of which one field has a value.
    private AvroColumn union(String name, List<Schema> branches, int depth) {
      List<Schema> kinds = branches.stream().filter(b -> b.getType() != Schema.Type.NULL).toList();
      int[] positions = branches.stream().mapToInt(kinds::indexOf).toArray();
      if (kinds.size() < 2) {
        AvroColumn only = column(name, (kinds.isEmpty() ? branches : kinds).getFirst(), depth);
        return new AvroColumn(
            Fields.nullable(only.field),
            in -> positions[in.readIndex()] < 0 ? null : only.values.read(in));
      }
      List<AvroColumn> parts =
          kinds.stream().map(kind -> column(kind.getName() + "_value", kind, depth + 1)).toList();
      return new AvroColumn(
          Fields.struct(
              name, parts.stream().map(part -> Fields.nullable(part.field)).toList(), false),
          in -> {
            int position = positions[in.readIndex()];
            if (position < 0) {
              return null;
            }
            @Nullable Object[] values = new Object[parts.size()];
            values[position] = parts.get(position).values.read(in);
            return Arrays.asList(values);
          });
    }

    private AvroColumn scalar(String name, Schema schema) {
      return switch (schema.getType()) {
        case BOOLEAN -> required(name, ScalarType.BOOL, Decoder::readBoolean);
        case FLOAT -> required(name, ScalarType.FLOAT64, in -> (double) in.readFloat());
        case DOUBLE -> required(name, ScalarType.FLOAT64, Decoder::readDouble);
        case ENUM ->
            required(name, ScalarType.STRING, in -> schema.getEnumSymbols().get(in.readEnum()));
        case INT, LONG -> integer(name, schema);
        case STRING -> text(name, schema);
        case BYTES, FIXED -> binary(name, schema);
        default -> new AvroColumn(Field.of(name, ScalarType.STRING), _ -> null);
      };
    }

    private AvroColumn integer(String name, Schema schema) {
      LogicalType logical = schema.getLogicalType();
      boolean honoured = types.avroTimes() || schema.getProp(AvroSchemas.SQL_TYPE) != null;
      String kind = logical != null && honoured ? logical.getName() : "";
      ScalarType type =
          switch (kind.replaceFirst("-(millis|micros|nanos)$", "")) {
            case "date" -> ScalarType.DATE;
            case "time" -> ScalarType.TIME;
            case "timestamp" -> ScalarType.TIMESTAMP;
            case "local-timestamp" -> ScalarType.DATETIME;
            default -> ScalarType.INT64;
          };
      long perSecond =
          kind.endsWith("millis")
              ? 1000
              : kind.endsWith("nanos") ? 1_000_000_000 : Longs.MICROS_PER_SECOND;
      // An int is encoded as a long is.
      return required(
          name,
          type,
          in ->
              Longs.box(
                  type, FileValues.inRange(type, FileValues.micros(in.readLong(), perSecond))));
    }

    private AvroColumn text(String name, Schema schema) {
      boolean isDateTime =
          types.avroTimes() && "datetime".equals(schema.getProp(LogicalType.LOGICAL_TYPE_PROP));
      ScalarType type =
          AvroSchemas.HELD_AS_TEXT.stream()
              .filter(held -> held.name().equals(schema.getProp(AvroSchemas.SQL_TYPE)))
              .findFirst()
              .orElse(isDateTime ? ScalarType.DATETIME : ScalarType.STRING);
      return required(
          name,
          type,
          in -> {
            byte[] bytes = bytes(in, schema);
            return FileValues.parse(type, bytes, 0, bytes.length);
          });
    }

    private AvroColumn binary(String name, Schema schema) {
      if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
        return required(name, ScalarType.BYTES, in -> new Bytes(bytes(in, schema)));
      }
      ScalarType type = types.decimal(decimal.getPrecision(), decimal.getScale());
      return required(
          name,
          type,
          in ->
              FileValues.decimal(
                  type, new BigDecimal(new BigInteger(bytes(in, schema)), decimal.getScale())));
    }
  }

  private static byte[] bytes(Decoder in, Schema schema) throws IOException {
    if (schema.getType() == Schema.Type.FIXED) {
      byte[] fixed = new byte[schema.getFixedSize()];
      in.readFixed(fixed);
      return fixed;
    }
    ByteBuffer buffer = in.readBytes(null);
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  private static AvroColumn required(String name, ScalarType type, Values values) {
    return new AvroColumn(Fields.scalar(name, type, true), values);
  }

  private static AvroColumn struct(String name, List<AvroColumn> parts) {
    return new AvroColumn(
        Fields.struct(name, parts.stream().map(AvroColumn::field).toList(), true),
        in -> {
          List<@Nullable Object> values = new ArrayList<>(parts.size());
          for (AvroColumn part : parts) {
            values.add(part.values.read(in));
          }
          return values;
        });
  }

  /// An array, or a map, which is encoded as an array of its entries is.
  private static AvroColumn repeated(String name, AvroColumn item) {
    return new AvroColumn(
        Fields.repeated(name, item.field),
        in -> {
          List<@Nullable Object> values = new ArrayList<>();
          for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (long i = 0; i < count; i++) {
              values.add(item.values.read(in));
            }
          }
          return values;
        });
  }
}
