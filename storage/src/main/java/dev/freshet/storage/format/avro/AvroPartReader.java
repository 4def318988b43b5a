package dev.freshet.storage.format.avro;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.FileOutline;
import dev.freshet.storage.format.FilePart;
import dev.freshet.storage.format.FileValues;
import dev.freshet.storage.format.Fitting;
import dev.freshet.storage.format.PartReader;
import dev.freshet.storage.format.ReadOptions;
import dev.freshet.storage.format.StoredFile;
import dev.freshet.storage.format.TypeChoices;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.VectorBuilder;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/// Reads the blocks in one part of an Avro container file.
public final class AvroPartReader implements PartReader {
  private static final String FORMAT = "Avro";
  private static final int MAX_BATCH_BYTES = 4 << 20;
  private static final int ROWS_BETWEEN_WEIGHINGS = 64;

  private final FilePart part;
  private final Rows rows;
  private final DataFileReader<Object> reader;
  private final Fitting fitting;

  public AvroPartReader(BlobStore store, FilePart part, List<Field> fields, ReadOptions options) {
    this.part = part;
    rows = new Rows(options.types());
    Blob blob = store.open(part.file().key());
    try {
      reader = new DataFileReader<>(new AvroInput(blob), rows);
      fitting = new Fitting(rows.fields(), fields, options.ignoreUnknownValues());
      reader.sync(part.start());
    } catch (IOException | RuntimeException e) {
      throw FileValues.unreadable(part.file(), FORMAT, e);
    }
  }

  /// Reads a file's header, and cuts the file into even ranges. A block belongs to the range in
  /// which the marker before it starts.
  public static FileOutline outline(
      BlobStore store, StoredFile file, TypeChoices types, long partBytes) {
    Blob blob = store.open(file.key());
    Rows rows = new Rows(types);
    try (var reader = new DataFileReader<>(new AvroInput(blob), rows)) {
      if (DataFileConstants.XZ_CODEC.equals(reader.getMetaString(DataFileConstants.CODEC))) {
        throw FreshetException.notImplemented("Avro's xz codec");
      }
      // The library takes a file that breaks off within a block for one that ends before it.
      if (!Arrays.equals(
          markerBefore(blob, reader.previousSync()), markerBefore(blob, blob.size()))) {
        throw new EOFException("it is cut short");
      }
      List<FilePart> parts = new ArrayList<>();
      for (long start = 0; start < blob.size(); start += partBytes) {
        parts.add(new FilePart(file, start, Math.min(start + partBytes, blob.size()), 0));
      }
      return new FileOutline(rows.fields(), parts);
    } catch (IOException | RuntimeException e) {
      throw FileValues.unreadable(file, FORMAT, e);
    }
  }

  private static byte[] markerBefore(Blob blob, long offset) {
    return FileValues.fetch(
        blob, offset - DataFileConstants.SYNC_SIZE, DataFileConstants.SYNC_SIZE);
  }

  @Override
  public @Nullable Batch next() {
    List<VectorBuilder> columns =
        rows.fields().stream().map(f -> VectorBuilder.of(f.type())).toList();
    int size = 0;
    try {
      while (size < Batch.ROWS && !isFull(columns, size) && hasNext()) {
        List<?> row = (List<?>) reader.next(null);
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).append(row.get(i));
        }
        size++;
      }
      return size == 0 ? null : fitting.apply(size, i -> columns.get(i).build());
    } catch (IOException | RuntimeException e) {
      throw FileValues.unreadable(part.file(), FORMAT, e);
    }
  }

  /// The library says that there is no next row at a block that has none, and at a damaged one.
  private boolean hasNext() throws IOException {
    while (!reader.pastSync(part.end())) {
      if (reader.hasNext()) {
        return true;
      }
      if (reader.getBlockCount() != 0) {
        throw new EOFException("a block is damaged");
      }
      reader.sync(reader.previousSync());
    }
    return false;
  }

  private static boolean isFull(List<VectorBuilder> columns, int size) {
    return size % ROWS_BETWEEN_WEIGHINGS == 1
        && columns.stream().mapToLong(c -> c.build().retainedBytes()).sum() > MAX_BATCH_BYTES;
  }

  /// Decodes rows straight to boxed SQL values, so no class that a schema names is ever loaded.
  private static final class Rows implements DatumReader<Object> {
    private final TypeChoices types;
    private @Nullable AvroColumn row;

    Rows(TypeChoices types) {
      this.types = types;
    }

    List<Field> fields() {
      return requireNonNull(row).field().fields();
    }

    @Override
    public void setSchema(Schema schema) {
      if (schema.getType() != Schema.Type.RECORD) {
        throw FreshetException.invalid(
            "its rows are of type " + schema.getType().getName() + ", not records");
      }
      row = AvroColumn.of(schema, types);
    }

    @Override
    public Object read(@Nullable Object reuse, Decoder in) throws IOException {
      return requireNonNull(requireNonNull(row).values().read(in));
    }
  }
}
