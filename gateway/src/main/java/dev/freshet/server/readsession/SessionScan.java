package dev.freshet.server.readsession;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.operator.SplitReader;
import dev.freshet.engine.plan.Split;
import dev.freshet.server.resource.SelectedFields;
import dev.freshet.sql.analysis.Restrictions;
import dev.freshet.sql.planning.LoneScan;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/// The scan of a read session, cut into streams in any way. It blocks.
public final class SessionScan {
  private static final int ROWS_PER_STREAM = 1 << 18;

  /// Batches smaller than this in both ways are joined to the next.
  private static final int LEAST_ROWS = Batch.ROWS;

  private static final long LEAST_BYTES = 1 << 20;

  /// Takes the rows of a stream.
  public interface Sink {
    /// Called between windows of the scan, which may go on for long and find nothing.
    void checkOpen();

    /// Takes rows that are on loan, and the share of the stream that has been scanned.
    void accept(Batch rows, double progress) throws InterruptedException;
  }

  private final Segments segments;
  private final Environment environment;
  private final List<TableColumn> columns;
  private final LoneScan scan;

  /// Where each file begins among the table's positions, and then where the last one ends.
  private final long[] starts;

  SessionScan(Segments segments, Entity.Table table, Snapshot snapshot) {
    this.segments = segments;
    environment = Environment.of(ZoneOffset.UTC, Instant.ofEpochMilli(snapshot.startMillis()));
    columns =
        SelectedFields.ofColumns(table.layout().columns(), String.join(",", snapshot.fields()));
    scan =
        LoneScan.plan(
            Restrictions.bind(table, snapshot.restriction(), environment),
            columns,
            segments,
            environment);
    starts = new long[table.files().size() + 1];
    for (int i = 0; i < table.files().size(); i++) {
      starts[i + 1] = starts[i] + table.files().get(i).rows();
    }
  }

  public List<Field> fields() {
    return columns.stream().map(TableColumn::field).toList();
  }

  public long bytesProcessed() {
    return scan.bytesProcessed();
  }

  public long storedBytes() {
    return scan.splits().stream()
        .map(SegmentSplit::file)
        .distinct()
        .mapToLong(DataFile::bytes)
        .sum();
  }

  /// The rows that pruning has left, before the restriction is tried on each.
  public long rowsToScan() {
    return liveRows(scan.splits());
  }

  /// Streams of about one size: at least `least` if there are as many splits, and at most `most`.
  public List<RowSpan> streams(int least, int most) {
    long wanted =
        Math.max(
            Math.ceilDiv(rowsToScan(), ROWS_PER_STREAM), Math.min(least, scan.splits().size()));
    return cut(
        whole(),
        LongStream.range(1, Math.min(wanted, most))
            .mapToDouble(i -> (double) i / Math.min(wanted, most))
            .toArray());
  }

  /// Two streams that add up to `span`, or fewer if it has too few rows.
  public List<RowSpan> split(RowSpan span, double fraction) {
    return cut(span, fraction);
  }

  private RowSpan whole() {
    return new RowSpan(0, starts[starts.length - 1]);
  }

  /// Cuts after these rising shares of the live rows, and leaves no part without any.
  private List<RowSpan> cut(RowSpan span, double... shares) {
    List<SegmentSplit> splits = within(span);
    long total = liveRows(splits);
    List<RowSpan> parts = new ArrayList<>();
    long from = span.from();
    long before = 0;
    int next = 0;
    for (int i = 0; i < shares.length && total > 1; i++) {
      long row = Math.clamp(Math.round(shares[i] * total), 1, total - 1);
      while (before + splits.get(next).liveRows() <= row) {
        before += splits.get(next++).liveRows();
      }
      SegmentSplit split = splits.get(next);
      long at = starts[split.fileIndex()] + live(split).toArray()[(int) (row - before)];
      if (at > from) {
        parts.add(new RowSpan(from, at));
        from = at;
      }
    }
    if (total > 0) {
      parts.add(new RowSpan(from, span.to()));
    }
    return parts;
  }

  /// Gives `sink` a stream's rows from the one numbered `offset`.
  ///
  /// @return false if the stream has fewer rows than `offset`
  public boolean read(RowSpan span, long offset, Sink sink) throws InterruptedException {
    List<SegmentSplit> splits = within(span);
    double total = splits.stream().mapToLong(SegmentSplit::rows).sum();
    SplitReader reader = SplitReader.of(scan.source(), segments, environment);
    List<Type> types = columns.stream().map(TableColumn::type).toList();
    var found = new BatchBuilder(types);
    long skip = offset;
    long passed = 0;
    for (SegmentSplit split : splits) {
      if (scan.source().filters().isEmpty() && skip >= split.liveRows()) {
        skip -= split.liveRows();
        passed += split.rows();
        continue;
      }
      reader.open(new Split.OfSegment(split));
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        sink.checkOpen();
        int skipped = (int) Math.min(skip, batch.size());
        skip -= skipped;
        if (skipped == batch.size()) {
          continue;
        }
        found.appendAll(batch.slice(skipped, batch.size(), Allocator.HEAP));
        if (found.size() >= LEAST_ROWS || found.retainedBytes() >= LEAST_BYTES) {
          sink.accept(found.build(), Math.min(1, (passed + reader.rowsScanned()) / total));
          found = new BatchBuilder(types);
        }
      }
    }
    if (found.size() > 0) {
      sink.accept(found.build(), 1);
    }
    return skip == 0;
  }

  /// The splits that have rows in `span`, with their other rows masked.
  private List<SegmentSplit> within(RowSpan span) {
    List<SegmentSplit> splits = new ArrayList<>();
    for (SegmentSplit split : scan.splits()) {
      long start = starts[split.fileIndex()];
      int from = Math.clamp(span.from() - start, split.firstRow(), split.endRow());
      int to = Math.clamp(span.to() - start, from, split.endRow());
      if (from < to) {
        Positions masked =
            split
                .deleted()
                .union(Positions.range(split.firstRow(), from))
                .union(Positions.range(to, split.endRow()));
        splits.add(
            new SegmentSplit(
                split.file(), split.fileIndex(), split.firstRow(), split.rows(), masked));
      }
    }
    return splits;
  }

  private static Positions live(SegmentSplit split) {
    return Positions.range(split.firstRow(), split.endRow()).minus(split.deleted());
  }

  private static long liveRows(List<SegmentSplit> splits) {
    return splits.stream().mapToLong(SegmentSplit::liveRows).sum();
  }
}
