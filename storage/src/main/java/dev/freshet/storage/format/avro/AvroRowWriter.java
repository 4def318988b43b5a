package dev.freshet.storage.format.avro;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Compression;
import dev.freshet.storage.format.RowWriter;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;

/// Writes an Avro container file.
public final class AvroRowWriter implements RowWriter {
  private record Row(List<FlatVector> columns, int index) {}

  private record RowEncoder(AvroRows rows) implements DatumWriter<Row> {
    @Override
    public void setSchema(Schema same) {}

    @Override
    public void write(Row row, Encoder out) throws IOException {
      rows.write(out, row.columns(), row.index());
    }
  }

  private final DataFileWriter<Row> file;

  public AvroRowWriter(
      OutputStream out, List<Field> fields, Compression compression, boolean logicalTimes)
      throws IOException {
    AvroRows rows = new AvroRows("Root", fields, logicalTimes);
    file = new DataFileWriter<>(new RowEncoder(rows));
    file.setCodec(
        switch (compression) {
          case DEFLATE -> CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
          case SNAPPY -> CodecFactory.snappyCodec();
          default -> CodecFactory.nullCodec();
        });
    file.create(rows.schema(), out);
  }

  @Override
  public void write(Batch rows) throws IOException {
    List<FlatVector> columns = Vector.flatten(rows.columns(), Allocator.HEAP);
    try {
      for (int row = 0; row < rows.size(); row++) {
        file.append(new Row(columns, row));
      }
    } catch (DataFileWriter.AppendWriteException e) {
      throw e.getCause() instanceof FreshetException refusal ? refusal : e;
    }
  }

  @Override
  public void finish() throws IOException {
    file.flush();
  }
}
