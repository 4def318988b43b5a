package dev.freshet.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.format.BadRows;
import dev.freshet.storage.format.CsvPart;
import dev.freshet.storage.format.CsvPartReader;
import dev.freshet.storage.format.FileColumn;
import dev.freshet.storage.format.FilePart;
import dev.freshet.storage.format.JsonPartReader;
import dev.freshet.storage.format.PartReader;
import dev.freshet.storage.format.ReadOptions;
import dev.freshet.storage.format.avro.AvroPartReader;
import dev.freshet.storage.format.parquet.ParquetPartReader;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the parts of users' files.
final class FileScan implements SplitReader {
  private final List<FileColumn> columns;
  private final ReadOptions options;
  private final BlobStore store;
  private final ZoneId zone;
  private @Nullable PartReader reader;
  private Runnable reportBadRows = () -> {};
  private long rowsScanned;
  private long bytesRead;

  FileScan(Source.Files source, LaneContext context) {
    columns = source.columns();
    options = source.options();
    store = context.segments().store();
    zone = context.environment().zone();
  }

  @Override
  public void open(Split split) {
    BadRows bad = new BadRows(options.maxBadRecords());
    if (split instanceof Split.OfCsv(CsvPart part)) {
      reader = new CsvPartReader(store, part, columns, zone, bad);
      reportBadRows = () -> bad.report(store, options, part.file().key(), part.start());
      bytesRead += part.end() - part.start();
      return;
    }
    FilePart part = ((Split.OfFile) split).part();
    List<Field> fields = columns.stream().map(FileColumn::field).toList();
    reader =
        switch (options.format()) {
          case JSON -> new JsonPartReader(store, part, fields, options, zone, bad);
          case PARQUET -> new ParquetPartReader(store, part, fields, options);
          case AVRO -> new AvroPartReader(store, part, fields, options);
          case CSV -> throw new IllegalArgumentException("A CSV part comes with its dialect");
        };
    reportBadRows = () -> bad.report(store, options, part.file().key(), part.start());
    bytesRead += part.end() - part.start();
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = requireNonNull(reader).next();
    if (batch == null) {
      close();
      reportBadRows.run();
    }
    rowsScanned += batch == null ? 0 : batch.size();
    return batch;
  }

  @Override
  public long rowsScanned() {
    return rowsScanned;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() {
    try (PartReader _ = reader) {
      reader = null;
    }
  }
}
