package dev.freshet.storage.format.parquet;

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
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/// Writes a Parquet file, of which one row group is in memory.
public final class ParquetRowWriter implements RowWriter {
  private static final long ROW_GROUP_BYTES = 16 << 20;

  private final Output output;
  private final ParquetWriter<ParquetRows.Row> writer;

  public ParquetRowWriter(OutputStream out, List<Field> fields, Compression compression)
      throws IOException {
    output = new Output(out);
    var compressor = new ParquetCompressor(compression);
    writer =
        new Builder(output, new ParquetRows(fields))
            .withConf(new PlainParquetConfiguration())
            .withCodecFactory(compressor)
            .withCompressionCodec(compressor.getCodecName())
            .withRowGroupSize(ROW_GROUP_BYTES)
            .build();
  }

  @Override
  public void write(Batch rows) throws IOException {
    List<FlatVector> columns = Vector.flatten(rows.columns(), Allocator.HEAP);
    for (int row = 0; row < rows.size(); row++) {
      writer.write(new ParquetRows.Row(columns, row));
    }
  }

  @Override
  public long bufferedBytes() {
    return Math.max(0, writer.getDataSize() - output.position);
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<ParquetRows.Row, Builder> {
    private final ParquetRows rows;

    Builder(OutputFile file, ParquetRows rows) {
      super(file);
      this.rows = rows;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<ParquetRows.Row> getWriteSupport(ParquetConfiguration configuration) {
      return rows;
    }

    @Override
    @SuppressWarnings("deprecation")
    protected WriteSupport<ParquetRows.Row> getWriteSupport(Configuration hadoop) {
      return rows;
    }
  }

  private static final class Output extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    Output(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
