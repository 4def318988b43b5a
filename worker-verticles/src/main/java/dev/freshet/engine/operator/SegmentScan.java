package dev.freshet.engine.operator;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.hash.KeyFilter;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.storage.segment.ChunkReader;
import dev.freshet.storage.segment.ColumnStatistics;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Scans row groups a window at a time. Filters run first, and each column is decoded only for the
/// rows that are left when it is needed.
final class SegmentScan implements SplitReader {
  private final Source.Scan scan;
  private final Segments segments;
  private final List<Probe> probes = new ArrayList<>();
  private final ScanFilters filters;
  private final Scratch scratch = new Scratch();
  private @Nullable Window window;
  private long rowsScanned;
  private long bytesRead;

  /// A join's filter, and the position of the column that it tests.
  private record Probe(KeyFilter filter, int column) implements Condition {
    @Override
    public Selection select(Columns input, Selection rows, Allocator allocator) {
      return filter.select(input.column(column, rows, allocator), rows, allocator);
    }
  }

  SegmentScan(Source.Scan scan, LaneContext context) {
    this.scan = scan;
    this.segments = context.segments();
    for (Source.JoinFilter join : scan.joinFilters()) {
      BuildSide build = context.builds().get(join.exchange());
      if (build != null) {
        build.filter(join.key()).ifPresent(keys -> probes.add(new Probe(keys, join.column().id())));
      }
    }
    this.filters = new ScanFilters(scan.filters(), probes, context.environment());
  }

  @Override
  public void open(Split split) {
    SegmentSplit range = ((Split.OfSegment) split).split();
    Segment segment = segments.open(range.file());
    window = mayJoin(segment, range) ? new Window(segment, range) : null;
  }

  private boolean mayJoin(Segment segment, SegmentSplit split) {
    int last = segment.rangeAt(split.firstRow() + split.rows() - 1);
    for (int range = segment.rangeAt(split.firstRow()); range <= last; range++) {
      boolean mayMatch = true;
      for (Probe probe : probes) {
        ColumnStatistics bounds = segment.statistics(scan.columns().get(probe.column()));
        mayMatch &= probe.filter().overlaps(bounds.min(), bounds.max(), range);
      }
      if (mayMatch) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable Batch next() {
    Selection all = window == null ? Selection.all(0) : window.advance();
    if (window == null || all.size() == 0) {
      window = null;
      return null;
    }
    scratch.reset();
    rowsScanned += all.size();
    Selection rows = filters.select(window, all, scratch);
    if (rows.size() == 0) {
      return Batch.EMPTY;
    }
    List<Vector> columns = new ArrayList<>(scan.outputs().size());
    for (int index : scan.outputs()) {
      columns.add(window.column(index, rows, scratch));
    }
    return new Batch(rows.size(), columns);
  }

  @Override
  public long rowsScanned() {
    return rowsScanned;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  /// The rows of a split that are being read. Its chunks are requested together, and each is
  /// awaited when a row of it is first needed.
  private final class Window implements Columns {
    private final List<Supplier<ChunkReader>> requests;
    private final SegmentSplit split;
    private final @Nullable ChunkReader[] readers = new ChunkReader[scan.columns().size()];
    private int from;
    private int to;

    Window(Segment segment, SegmentSplit split) {
      int range = segment.rangeAt(split.firstRow());
      this.requests =
          scan.columns().stream().map(column -> segment.request(range, column)).toList();
      this.split = split;
      this.to = split.firstRow();
    }

    Selection advance() {
      from = to;
      to = Math.min(from + Batch.ROWS, split.firstRow() + split.rows());
      return Selection.all(to - from);
    }

    @Override
    public Vector column(int index, Selection rows, Allocator allocator) {
      ChunkReader reader = readers[index];
      if (reader == null) {
        reader = requests.get(index).get();
        readers[index] = reader;
        bytesRead += reader.bytes(split.rows());
      }
      return reader.read(from, rows, allocator);
    }
  }
}
