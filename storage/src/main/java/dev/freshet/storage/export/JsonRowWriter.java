package dev.freshet.storage.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.freshet.storage.format.RowWriter;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/// Writes JSON Lines as BigQuery does: a NULL has no key, and an INT64 is a string, which no reader
/// rounds to a double.
final class JsonRowWriter implements RowWriter {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder().rootValueSeparator((String) null).build();

  private final JsonGenerator out;
  private final List<StructType.Field> columns;

  JsonRowWriter(OutputStream stream, List<Field> fields) throws IOException {
    out = JSON.createGenerator(stream);
    columns = fields.stream().map(f -> new StructType.Field(f.name(), f.type())).toList();
  }

  @Override
  public void write(Batch rows) throws IOException {
    List<FlatVector> values = Vector.flatten(rows.columns(), Allocator.HEAP);
    for (int row = 0; row < rows.size(); row++) {
      writeObject(columns, values, row);
      out.writeRaw('\n');
    }
  }

  private void writeObject(List<StructType.Field> names, List<FlatVector> members, int row)
      throws IOException {
    out.writeStartObject();
    for (int i = 0; i < members.size(); i++) {
      if (members.get(i) instanceof ArrayVector || !members.get(i).isNull(row)) {
        out.writeFieldName(names.get(i).name());
        writeValue(members.get(i), row);
      }
    }
    out.writeEndObject();
  }

  private void writeValue(FlatVector values, int row) throws IOException {
    switch (values) {
      case ArrayVector arrays -> {
        out.writeStartArray();
        int end = arrays.isNull(row) ? 0 : arrays.ends()[row];
        for (int element = arrays.starts()[row]; element < end; element++) {
          writeValue(arrays.elements(), element);
        }
        out.writeEndArray();
      }
      case FlatVector _ when values.isNull(row) -> out.writeNull();
      case StructVector structs -> writeObject(structs.type().fields(), structs.fields(), row);
      case BytesVector text when text.type() == ScalarType.STRING ->
          out.writeUTF8String(text.data(), text.starts()[row], text.length(row));
      case BytesVector json when json.type() == ScalarType.JSON ->
          out.writeRawValue(json.value(row).toString());
      case LongVector longs when longs.type() == ScalarType.BOOL ->
          out.writeBoolean(longs.values()[row] != 0);
      // Jackson quotes NaN and the infinities.
      case DoubleVector doubles -> out.writeNumber(doubles.values()[row]);
      default -> out.writeString(ExportText.of((ScalarType) values.type(), values.value(row)));
    }
  }

  @Override
  public void finish() throws IOException {
    out.flush();
  }
}
