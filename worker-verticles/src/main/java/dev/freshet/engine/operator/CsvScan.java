package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.storage.format.CsvPart;
import dev.freshet.storage.format.CsvPartReader;
import dev.freshet.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/// Parses the parts of CSV files.
final class CsvScan implements SplitReader {
  private final Source.Csv source;
  private final LaneContext context;
  private @Nullable CsvPartReader reader;
  private long rowsScanned;
  private long bytesRead;

  CsvScan(Source.Csv source, LaneContext context) {
    this.source = source;
    this.context = context;
  }

  @Override
  public void open(Split split) {
    CsvPart part = ((Split.OfCsv) split).part();
    reader =
        new CsvPartReader(
            context.segments().store(), part, source.columns(), context.environment().zone());
    bytesRead += part.end() - part.start();
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = reader == null ? null : reader.next();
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
}
