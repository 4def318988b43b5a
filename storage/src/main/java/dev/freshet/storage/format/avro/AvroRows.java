package dev.freshet.storage.format.avro;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/// Encodes rows in Avro's binary form, for container files and for streams that have no container.
public final class AvroRows {
  private final Schema schema;

  /// An encoder for rows of `fields`.
  ///
  /// @param logicalTimes whether DATE and TIME are Avro's logical types, or strings
  /// @throws FreshetException if Avro cannot have one of the names
  public AvroRows(String recordName, List<Field> fields, boolean logicalTimes) {
    schema = AvroSchemas.record(recordName, fields, logicalTimes);
  }

  Schema schema() {
    return schema;
  }

  public String schemaJson() {
    return schema.toString();
  }

  /// The rows, end to end.
  public byte[] encode(Batch rows) {
    List<FlatVector> columns = Vector.flatten(rows.columns(), Allocator.HEAP);
    var bytes = new ByteArrayOutputStream();
    Encoder out = EncoderFactory.get().binaryEncoder(bytes, null);
    try {
      for (int row = 0; row < rows.size(); row++) {
        write(out, columns, row);
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  void write(Encoder out, List<FlatVector> columns, int row) throws IOException {
    writeRecord(out, schema, columns, row);
  }

  private static void writeRecord(Encoder out, Schema record, List<FlatVector> members, int row)
      throws IOException {
    for (int i = 0; i < members.size(); i++) {
      Schema.Field field = record.getFields().get(i);
      write(out, field.name(), field.schema(), members.get(i), row);
    }
  }

  private static void write(Encoder out, String name, Schema schema, FlatVector values, int row)
      throws IOException {
    if (schema.isUnion()) {
      out.writeIndex(values.isNull(row) ? 0 : 1);
      if (!values.isNull(row)) {
        write(out, name, schema.getTypes().get(1), values, row);
      }
    } else if (values instanceof ArrayVector arrays) {
      int length = arrays.isNull(row) ? 0 : arrays.length(row);
      out.writeArrayStart();
      out.setItemCount(length);
      for (int i = 0; i < length; i++) {
        out.startItem();
        write(out, name, schema.getElementType(), arrays.elements(), arrays.starts()[row] + i);
      }
      out.writeArrayEnd();
    } else if (values.isNull(row)) {
      throw FreshetException.invalid(
          "Array cannot have a null element; error in writing field " + name);
    } else {
      writeValue(out, schema, values, row);
    }
  }

  private static void writeValue(Encoder out, Schema schema, FlatVector values, int row)
      throws IOException {
    switch (values) {
      case StructVector structs -> writeRecord(out, schema, structs.fields(), row);
      case LongVector longs when longs.type() == ScalarType.BOOL ->
          out.writeBoolean(longs.values()[row] != 0);
      case LongVector longs when schema.getType() != Schema.Type.STRING ->
          out.writeLong(longs.values()[row]);
      case DoubleVector doubles -> out.writeDouble(doubles.values()[row]);
      case DecimalVector decimals ->
          out.writeBytes(
              Decimals.toBigInteger(decimals.wideHigh(row), decimals.wideLow(row)).toByteArray());
      case BytesVector bytes when bytes.type() == ScalarType.BIGNUMERIC ->
          out.writeBytes(BigNumerics.unscaled((BigDecimal) bytes.value(row)).toByteArray());
      case BytesVector bytes when bytes.type() != ScalarType.INTERVAL ->
          out.writeBytes(bytes.data(), bytes.starts()[row], bytes.length(row));
      default -> out.writeString(ValueText.iso((ScalarType) values.type(), values.value(row)));
    }
  }
}
