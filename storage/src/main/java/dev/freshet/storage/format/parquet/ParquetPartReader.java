package dev.freshet.storage.format.parquet;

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
import dev.hardwood.HardwoodContext;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowGroupPredicate;
import dev.hardwood.schema.ColumnProjection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Reads the row groups in one part of a Parquet file.
public final class ParquetPartReader implements PartReader {
  private static final String FORMAT = "Parquet";

  /// Held, or its level would be collected with it. Hardwood announces each codec that it picks.
  private static final Logger HARDWOOD_LOG = Logger.getLogger("dev.hardwood");

  static {
    HARDWOOD_LOG.setLevel(Level.WARNING);
  }

  private final StoredFile file;

  /// One thread, since the lanes are what runs in parallel.
  private final HardwoodContext context = HardwoodContext.create(1);

  private final List<ParquetColumn> columns;
  private final Fitting fitting;
  private final ColumnReaders readers;

  public ParquetPartReader(
      BlobStore store, FilePart part, List<Field> fields, ReadOptions options) {
    file = part.file();
    Blob blob = store.open(file.key());
    // Even a row group whose footer misplaces it beyond the file then belongs to a part.
    long end = part.end() < blob.size() ? part.end() : Long.MAX_VALUE;
    try {
      ParquetFileReader reader =
          ParquetFileReader.open(new ParquetInput(file.name(), blob), context);
      columns = ParquetColumn.of(reader, options.types());
      fitting = new Fitting(fieldsOf(columns), fields, options.ignoreUnknownValues());
      readers =
          reader
              .buildColumnReaders(ColumnProjection.all())
              .filter(RowGroupPredicate.byteRange(part.start(), end))
              .batchSize(Batch.ROWS)
              .build();
    } catch (IOException | RuntimeException e) {
      context.close();
      throw FileValues.unreadable(file, FORMAT, e);
    }
  }

  /// Reads a file's footer, and cuts the file between row groups.
  public static FileOutline outline(
      BlobStore store, StoredFile file, TypeChoices types, long partBytes) {
    Blob blob = store.open(file.key());
    try (HardwoodContext context = HardwoodContext.create(1);
        var reader = ParquetFileReader.open(new ParquetInput(file.name(), blob), context)) {
      List<FilePart> parts = new ArrayList<>();
      long start = 0;
      for (RowGroup group : reader.getFileMetaData().rowGroups()) {
        group.columns().forEach(chunk -> requireBuilt(chunk.metaData().codec()));
        long offset = offset(group.columns().getFirst().metaData());
        if (offset - start >= partBytes) {
          parts.add(new FilePart(file, start, offset, 0));
          start = offset;
        }
      }
      if (reader.getFileMetaData().numRows() > 0) {
        parts.add(new FilePart(file, start, Math.max(start, blob.size()), 0));
      }
      return new FileOutline(fieldsOf(ParquetColumn.of(reader, types)), parts);
    } catch (IOException | RuntimeException e) {
      throw FileValues.unreadable(file, FORMAT, e);
    }
  }

  private static void requireBuilt(CompressionCodec codec) {
    if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
      throw FreshetException.notImplemented("Parquet compressed with " + codec);
    }
  }

  private static long offset(ColumnMetaData chunk) {
    Long dictionary = chunk.dictionaryPageOffset();
    return dictionary != null && dictionary > 0 ? dictionary : chunk.dataPageOffset();
  }

  private static List<Field> fieldsOf(List<ParquetColumn> columns) {
    return columns.stream().map(ParquetColumn::field).toList();
  }

  @Override
  public @Nullable Batch next() {
    try {
      return readers.nextBatch()
          ? fitting.apply(readers.getRecordCount(), i -> columns.get(i).read().apply(readers))
          : null;
    } catch (RuntimeException e) {
      throw FileValues.unreadable(file, FORMAT, e);
    }
  }

  @Override
  public void close() {
    try (context) {
      readers.close();
    }
  }
}
