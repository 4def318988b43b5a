package dev.freshet.server.estimate;

import dev.freshet.storage.segment.ColumnStatistics;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The sizes of a scan's splits, and the extents of its columns in them, read when first needed.
final class SplitStatistics {
  private final Segments segments;
  private final List<SegmentSplit> splits;
  private final Map<TableColumn, List<Extent>> extents = new HashMap<>();

  SplitStatistics(Segments segments, List<SegmentSplit> splits) {
    this.segments = segments;
    this.splits = splits;
  }

  int size() {
    return splits.size();
  }

  int rows(int split) {
    return splits.get(split).liveRows();
  }

  List<Extent> extents(TableColumn column) {
    return extents.computeIfAbsent(
        column, _ -> splits.stream().map(split -> extent(split, column)).toList());
  }

  private Extent extent(SegmentSplit split, TableColumn column) {
    Segment segment = segments.open(split.file());
    ColumnStatistics statistics = segment.statistics(column);
    int last = segment.rangeAt(split.firstRow() + split.rows() - 1);
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    double sum = 0;
    for (int range = segment.rangeAt(split.firstRow()); range <= last; range++) {
      if (statistics.nullCount()[range] < segment.rows(range)) {
        low = Math.min(low, number(statistics.min().get(range)));
        high = Math.max(high, number(statistics.max().get(range)));
        sum += number(statistics.sum().get(range));
      }
    }
    return low > high ? Extent.of(0) : new Extent(low, high, sum / split.rows());
  }

  static double number(@Nullable Object value) {
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
