package dev.freshet.storage.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/// Hands rows to Apache's writer, value by value, in the schema of [ParquetSchemas].
final class ParquetRows extends WriteSupport<ParquetRows.Row> {
  record Row(List<FlatVector> columns, int index) {}

  private final List<Field> fields;
  private final List<StructType.Field> columns;
  private @Nullable RecordConsumer consumer;

  ParquetRows(List<Field> fields) {
    this.fields = fields;
    columns = fields.stream().map(f -> new StructType.Field(f.name(), f.type())).toList();
  }

  @Override
  public WriteContext init(ParquetConfiguration configuration) {
    Map<String, String> notes = new HashMap<>();
    return new WriteContext(ParquetSchemas.of(fields, notes), notes);
  }

  @Override
  @SuppressWarnings("deprecation")
  public WriteContext init(Configuration hadoop) {
    throw new UnsupportedOperationException("There is no Hadoop");
  }

  @Override
  public void prepareForWrite(RecordConsumer next) {
    consumer = next;
  }

  @Override
  public void write(Row row) {
    RecordConsumer out = requireNonNull(consumer);
    out.startMessage();
    writeMembers(out, columns, row.columns(), row.index());
    out.endMessage();
  }

  private static void writeMembers(
      RecordConsumer out, List<StructType.Field> names, List<FlatVector> members, int row) {
    for (int i = 0; i < members.size(); i++) {
      writeField(out, names.get(i).name(), i, members.get(i), row);
    }
  }

  private static void writeField(
      RecordConsumer out, String name, int index, FlatVector values, int row) {
    if (values instanceof ArrayVector || !values.isNull(row)) {
      out.startField(name, index);
      writeValue(out, values, row);
      out.endField(name, index);
    }
  }

  private static void writeValue(RecordConsumer out, FlatVector values, int row) {
    switch (values) {
      case ArrayVector arrays -> writeList(out, arrays, row);
      case StructVector structs -> {
        out.startGroup();
        writeMembers(out, structs.type().fields(), structs.fields(), row);
        out.endGroup();
      }
      case LongVector longs when longs.type() == ScalarType.BOOL ->
          out.addBoolean(longs.values()[row] != 0);
      case LongVector longs when longs.type() == ScalarType.DATE ->
          out.addInteger((int) longs.values()[row]);
      case LongVector longs -> out.addLong(longs.values()[row]);
      case DoubleVector doubles -> out.addDouble(doubles.values()[row]);
      case DecimalVector decimals -> {
        byte[] wide = new byte[ParquetSchemas.NUMERIC_BYTES];
        ByteBuffer.wrap(wide).putLong(decimals.wideHigh(row)).putLong(decimals.wideLow(row));
        out.addBinary(Binary.fromConstantByteArray(wide));
      }
      case BytesVector bytes -> out.addBinary(binary(bytes, row));
    }
  }

  private static void writeList(RecordConsumer out, ArrayVector arrays, int row) {
    out.startGroup();
    if (!arrays.isNull(row) && arrays.length(row) > 0) {
      out.startField(ParquetSchemas.LIST, 0);
      for (int element = arrays.starts()[row]; element < arrays.ends()[row]; element++) {
        out.startGroup();
        writeField(out, ParquetSchemas.ELEMENT, 0, arrays.elements(), element);
        out.endGroup();
      }
      out.endField(ParquetSchemas.LIST, 0);
    }
    out.endGroup();
  }

  private static Binary binary(BytesVector values, int row) {
    return switch (values.type()) {
      case INTERVAL -> Binary.fromString(values.value(row).toString());
      case BIGNUMERIC -> {
        byte[] least = BigNumerics.unscaled((BigDecimal) values.value(row)).toByteArray();
        byte[] fixed = new byte[ParquetSchemas.BIGNUMERIC_BYTES];
        Arrays.fill(fixed, (byte) (least[0] < 0 ? -1 : 0));
        System.arraycopy(least, 0, fixed, fixed.length - least.length, least.length);
        yield Binary.fromConstantByteArray(fixed);
      }
      default ->
          Binary.fromReusedByteArray(values.data(), values.starts()[row], values.length(row));
    };
  }
}
