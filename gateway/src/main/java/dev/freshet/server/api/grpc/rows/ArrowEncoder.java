package dev.freshet.server.api.grpc.rows;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions;
import com.google.protobuf.ByteString;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/// Encodes rows as bare Arrow messages, with no stream around them.
public final class ArrowEncoder {
  private final Schema schema;
  private final CodecType compression;

  public ArrowEncoder(List<Field> fields, ArrowSerializationOptions.CompressionCodec codec) {
    schema = ArrowSchemas.of(fields);
    compression =
        switch (codec) {
          case LZ4_FRAME -> CodecType.LZ4_FRAME;
          case ZSTD -> CodecType.ZSTD;
          case COMPRESSION_UNSPECIFIED, UNRECOGNIZED -> CodecType.NO_COMPRESSION;
        };
  }

  public ByteString schema() {
    return ByteString.copyFrom(schema.serializeAsMessage());
  }

  public ByteString encode(Batch rows) {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
      for (int column = 0; column < rows.columns().size(); column++) {
        FieldVector target = root.getVector(column);
        target.setInitialCapacity(rows.size());
        target.allocateNew();
        FlatVector values = rows.column(column).flatten(Allocator.HEAP);
        for (int row = 0; row < rows.size(); row++) {
          set(target, row, values, row);
        }
      }
      root.setRowCount(rows.size());
      var unloader =
          new VectorUnloader(root, true, new ArrowCodecs().createCodec(compression), true);
      ByteString.Output bytes = ByteString.newOutput();
      try (ArrowRecordBatch batch = unloader.getRecordBatch()) {
        MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), batch);
      }
      return bytes.toByteString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// A slot that is left alone is null.
  private static void set(FieldVector target, int at, FlatVector values, int row) {
    if (values instanceof ArrayVector arrays) {
      setList((ListVector) target, at, arrays, row);
    } else if (values instanceof StructVector structs) {
      setStruct((org.apache.arrow.vector.complex.StructVector) target, at, structs, row);
    } else if (!values.isNull(row)) {
      setScalar(target, at, values, row);
    }
  }

  private static void setList(ListVector target, int at, ArrayVector arrays, int row) {
    int length = arrays.isNull(row) ? 0 : arrays.length(row);
    int first = target.startNewValue(at);
    for (int i = 0; i < length; i++) {
      set(target.getDataVector(), first + i, arrays.elements(), arrays.starts()[row] + i);
    }
    target.endValue(at, length);
  }

  private static void setStruct(
      org.apache.arrow.vector.complex.StructVector target, int at, StructVector structs, int row) {
    if (!structs.isNull(row)) {
      target.setIndexDefined(at);
    }
    for (int i = 0; i < structs.fields().size(); i++) {
      set((FieldVector) target.getChildByOrdinal(i), at, structs.fields().get(i), row);
    }
  }

  private static void setScalar(FieldVector target, int at, FlatVector values, int row) {
    switch (target) {
      case BigIntVector longs -> longs.setSafe(at, number(values, row));
      case BitVector bits -> bits.setSafe(at, (int) number(values, row));
      case DateDayVector days -> days.setSafe(at, (int) number(values, row));
      case TimeMicroVector times -> times.setSafe(at, number(values, row));
      case TimeStampVector moments -> moments.setSafe(at, number(values, row));
      case Float8Vector doubles -> doubles.setSafe(at, ((DoubleVector) values).values()[row]);
      case BaseVariableWidthVector strings -> {
        BytesVector bytes = (BytesVector) values;
        strings.setSafe(at, bytes.data(), bytes.starts()[row], bytes.length(row));
      }
      case org.apache.arrow.vector.DecimalVector decimals ->
          decimals.setBigEndianSafe(at, unscaled(values, row, decimals.getScale()));
      case Decimal256Vector decimals ->
          decimals.setBigEndianSafe(at, unscaled(values, row, decimals.getScale()));
      case IntervalMonthDayNanoVector intervals ->
          setInterval(intervals, at, (Interval) values.value(row));
      default -> throw new IllegalStateException("No column is sent as " + target.getField());
    }
  }

  private static long number(FlatVector values, int row) {
    return ((LongVector) values).values()[row];
  }

  private static byte[] unscaled(FlatVector values, int row, int scale) {
    return ((BigDecimal) values.value(row)).movePointRight(scale).toBigIntegerExact().toByteArray();
  }

  private static void setInterval(IntervalMonthDayNanoVector target, int at, Interval value) {
    if (Math.abs(value.micros()) > Long.MAX_VALUE / 1000) {
      throw FreshetException.invalid(
          "Arrow cannot hold the hours of INTERVAL '" + value + "'; read it as Avro");
    }
    target.setSafe(at, (int) value.months(), (int) value.days(), value.micros() * 1000);
  }
}
