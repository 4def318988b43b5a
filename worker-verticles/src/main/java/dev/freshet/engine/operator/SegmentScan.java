package dev.freshet.engine.operator;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.hash.KeyFilter;
import dev.freshet.engine.plan.ScanLimit;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Scans row groups a window at a time. The mask and the filters come first, and each column is
/// decoded only for the rows that are left when it is needed.
final class SegmentScan implements SplitReader {
  private final Source.Scan scan;
  private final Segments segments;
  private final List<Probe> probes = new ArrayList<>();
  private final @Nullable TopRows top;
  private final ScanFilters filters;
  private final Scratch scratch = new Scratch();
  private @Nullable SplitWindow window;
  private long rowsScanned;
  private long bytesRead;

  /// A join's filter, and the position of the column that it tests.
  private record Probe(KeyFilter filter, int column) implements Condition {
    @Override
    public Selection select(Columns input, Selection rows, Allocator allocator) {
      return filter.select(input.column(column, rows, allocator), rows, allocator);
    }
  }

  SegmentScan(
      Source.Scan scan,
      @Nullable ScanLimit limit,
      Segments segments,
      Environment environment,
      Map<Integer, BuildSide> builds) {
    this.scan = scan;
    this.segments = segments;
    for (Source.JoinFilter join : scan.joinFilters()) {
      BuildSide build = builds.get(join.exchange());
      if (build != null) {
        build.filter(join.key()).ifPresent(keys -> probes.add(new Probe(keys, join.column().id())));
      }
    }
    List<Condition> optional = new ArrayList<>(probes);
    this.top = limit == null ? null : new TopRows(limit);
    if (top != null) {
      optional.add(top);
    }
    this.filters = new ScanFilters(scan.filters(), optional, environment);
  }

  @Override
  public void open(Split split) {
    SegmentSplit range = ((Split.OfSegment) split).split();
    Segment segment = segments.open(range.file());
    window =
        mayMatter(segment, range)
            ? new SplitWindow(segment, range, scan.columns(), bytes -> bytesRead += bytes)
            : null;
  }

  private boolean mayMatter(Segment segment, SegmentSplit split) {
    int last = segment.rangeAt(split.endRow() - 1);
    for (int range = segment.rangeAt(split.firstRow()); range <= last; range++) {
      boolean mayMatch =
          top == null || top.mayHave(segment.statistics(scan.columns().get(top.column())), range);
      for (Probe probe : probes) {
        // An address has no statistics, and unknown bounds rule nothing out.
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
    int size = window == null ? 0 : window.advance();
    if (window == null || size == 0) {
      window = null;
      return null;
    }
    scratch.reset();
    rowsScanned += size;
    Selection rows = filters.select(window, window.takeLiveRows(scratch), scratch);
    if (top != null) {
      rows = top.admit(window, rows, scratch);
    }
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
}
