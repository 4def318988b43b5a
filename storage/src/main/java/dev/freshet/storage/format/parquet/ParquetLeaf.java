package dev.freshet.storage.format.parquet;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.FileValues;
import dev.freshet.storage.format.TypeChoices;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.BytesBuilder;
import dev.freshet.storage.vector.DecimalBuilder;
import dev.freshet.storage.vector.DoubleBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongBuilder;
import dev.freshet.storage.vector.VectorBuilder;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.Validity;
import dev.hardwood.schema.SchemaNode.PrimitiveNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// Turns the values of a primitive Parquet column into those of a SQL type.
final class ParquetLeaf {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final String path;
  private final PhysicalType physical;
  private final @Nullable LogicalType logical;
  private final ScalarType type;

  /// A leaf, with the SQL type that an export noted for it, if any.
  ParquetLeaf(PrimitiveNode node, String path, TypeChoices choices, @Nullable String noted) {
    this.path = path;
    physical = node.type();
    logical = node.logicalType();
    type =
        switch (logical) {
          case LogicalType.StringType _ ->
              ScalarType.INTERVAL.name().equals(noted) ? ScalarType.INTERVAL : ScalarType.STRING;
          case LogicalType.TimestampType _ ->
              ScalarType.DATETIME.name().equals(noted) ? ScalarType.DATETIME : ScalarType.TIMESTAMP;
          case LogicalType.EnumType _ when choices.enumsAsStrings() -> ScalarType.STRING;
          case LogicalType.JsonType _ -> ScalarType.JSON;
          case LogicalType.DateType _ -> ScalarType.DATE;
          case LogicalType.TimeType _ -> ScalarType.TIME;
          case LogicalType.IntervalType _ -> ScalarType.INTERVAL;
          case LogicalType.Float16Type _ -> ScalarType.FLOAT64;
          case LogicalType.DecimalType(int scale, int precision) ->
              choices.decimal(precision, scale);
          case null, default ->
              switch (physical) {
                case BOOLEAN -> ScalarType.BOOL;
                case INT32, INT64 -> ScalarType.INT64;
                case INT96 -> ScalarType.TIMESTAMP;
                case FLOAT, DOUBLE -> ScalarType.FLOAT64;
                case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ScalarType.BYTES;
              };
        };
  }

  ScalarType type() {
    return type;
  }

  /// The values of the reader's present batch.
  FlatVector read(ColumnReader column) {
    VectorBuilder out = VectorBuilder.of(type);
    int count = column.getValueCount();
    out.reserve(count);
    Validity validity = column.getLeafValidity();
    IntConsumer append = appender(column, out);
    try {
      for (int i = 0; i < count; i++) {
        if (validity.isNull(i)) {
          out.appendNull();
        } else {
          append.accept(i);
        }
      }
    } catch (FreshetException e) {
      throw FreshetException.invalid("field " + path + ": " + e.getMessage());
    }
    return out.build();
  }

  private IntConsumer appender(ColumnReader column, VectorBuilder out) {
    return switch (physical) {
      case BOOLEAN -> {
        boolean[] values = column.getBooleans();
        yield i -> ((LongBuilder) out).appendLong(values[i] ? 1 : 0);
      }
      case INT32 -> {
        int[] values = column.getInts();
        boolean unsigned = isUnsigned();
        yield i -> appendInteger(out, unsigned ? Integer.toUnsignedLong(values[i]) : values[i]);
      }
      case INT64 -> {
        long[] values = column.getLongs();
        yield i -> appendInteger(out, values[i]);
      }
      case FLOAT -> {
        float[] values = column.getFloats();
        yield i -> ((DoubleBuilder) out).appendDouble(values[i]);
      }
      case DOUBLE -> {
        double[] values = column.getDoubles();
        yield i -> ((DoubleBuilder) out).appendDouble(values[i]);
      }
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
        byte[] bytes = column.getBinaryValues();
        int[] offsets = column.getBinaryOffsets();
        yield i -> appendBytes(out, bytes, offsets[i], offsets[i + 1]);
      }
    };
  }

  private boolean isUnsigned() {
    return logical instanceof LogicalType.IntType integer && !integer.isSigned();
  }

  private void appendInteger(VectorBuilder out, long value) {
    if (logical instanceof LogicalType.DecimalType decimal) {
      if (out instanceof DecimalBuilder decimals && decimal.scale() <= Decimals.SCALE) {
        decimals.appendDecimal(value, decimal.scale());
      } else {
        out.append(FileValues.decimal(type, BigDecimal.valueOf(value, decimal.scale())));
      }
      return;
    }
    if (value < 0 && isUnsigned()) {
      throw FreshetException.invalid("INT64 cannot hold " + Long.toUnsignedString(value));
    }
    long held =
        logical instanceof LogicalType.TimestampType timestamp
            ? micros(value, timestamp.unit())
            : logical instanceof LogicalType.TimeType time ? micros(value, time.unit()) : value;
    ((LongBuilder) out).appendLong(FileValues.inRange(type, held));
  }

  private static long micros(long value, LogicalType.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> FileValues.micros(value, 1000);
      case MICROS -> value;
      case NANOS -> FileValues.micros(value, NANOS_PER_SECOND);
    };
  }

  private void appendBytes(VectorBuilder out, byte[] bytes, int from, int to) {
    if (logical instanceof LogicalType.DecimalType decimal) {
      var unscaled = new BigInteger(bytes, from, to - from);
      out.append(FileValues.decimal(type, new BigDecimal(unscaled, decimal.scale())));
    } else if (type == ScalarType.STRING || type == ScalarType.BYTES) {
      if (type == ScalarType.STRING) {
        FileValues.requireUtf8(bytes, from, to);
      }
      ((BytesBuilder) out).appendBytes(bytes, from, to);
    } else if (physical == PhysicalType.BYTE_ARRAY) {
      out.append(FileValues.parse(type, bytes, from, to));
    } else {
      out.append(packed(ByteBuffer.wrap(bytes, from, to - from).order(ByteOrder.LITTLE_ENDIAN)));
    }
  }

  /// A half float, an INTERVAL or an INT96.
  private Object packed(ByteBuffer in) {
    if (type == ScalarType.FLOAT64) {
      return (double) Float.float16ToFloat(in.getShort());
    }
    if (type == ScalarType.INTERVAL) {
      long months = Integer.toUnsignedLong(in.getInt());
      long days = Integer.toUnsignedLong(in.getInt());
      return new Interval(months, days, Integer.toUnsignedLong(in.getInt()) * 1000);
    }
    long microOfDay = FileValues.micros(in.getLong(), NANOS_PER_SECOND);
    long day = FileValues.inRange(ScalarType.DATE, in.getInt() - JULIAN_DAY_OF_1970);
    return Longs.instant(FileValues.inRange(type, day * Longs.MICROS_PER_DAY + microOfDay));
  }
}
