package dev.freshet.storage.export;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.format.Compression;
import dev.freshet.storage.format.RowWriter;
import dev.freshet.storage.format.avro.AvroRowWriter;
import dev.freshet.storage.format.parquet.ParquetRowWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;

/// One file of an export, on its way into the store. Closing discards it, unless it was finished.
public final class ExportFile implements AutoCloseable {
  private static final int BUFFER_BYTES = 256 << 10;

  private final String key;
  private final BlobOutput blob;
  private final OutputStream out;
  private final RowWriter writer;
  private long rows;
  private long bytes;

  public ExportFile(BlobStore store, String keyPrefix, List<Field> fields, ExportOptions options) {
    key = keyPrefix + UUID.randomUUID();
    blob = store.create(key);
    try {
      OutputStream buffered = new BufferedOutputStream(new Counted(), BUFFER_BYTES);
      boolean gzip = options.format().isText() && options.compression() == Compression.GZIP;
      out = gzip ? new GZIPOutputStream(buffered, BUFFER_BYTES) : buffered;
      writer = writer(out, fields, options);
    } catch (IOException e) {
      blob.close();
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      blob.close();
      throw e;
    }
  }

  /// Refuses columns that the format cannot hold.
  public static void check(List<Field> fields, ExportOptions options) {
    try {
      writer(OutputStream.nullOutputStream(), fields, options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RowWriter writer(OutputStream out, List<Field> fields, ExportOptions options)
      throws IOException {
    return switch (options.format()) {
      case CSV -> new CsvRowWriter(out, fields, options);
      case JSON -> new JsonRowWriter(out, fields);
      case PARQUET -> new ParquetRowWriter(out, fields, options.compression());
      case AVRO -> new AvroRowWriter(out, fields, options.compression(), options.avroTimes());
    };
  }

  public void write(Batch batch) {
    try {
      writer.write(batch);
      rows += batch.size();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The bytes that have left for the store.
  public long bytes() {
    return bytes;
  }

  public long retainedBytes() {
    return BUFFER_BYTES + writer.bufferedBytes();
  }

  public DataFile finish() {
    try {
      writer.finish();
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    blob.finish();
    return new DataFile(key, rows, bytes);
  }

  @Override
  public void close() {
    blob.close();
  }

  private final class Counted extends OutputStream {
    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
      blob.write(source, offset, length);
      bytes += length;
    }
  }
}
