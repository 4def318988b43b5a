package dev.freshet.engine.operator;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.plan.ScanLimit;
import dev.freshet.storage.segment.ColumnStatistics;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Follows the best keys that a scan has given to a top-N, so that the scan skips the ranges and
/// rows that these beat, and decodes its other columns for very few. Ties are left to the sort.
final class TopRows implements Condition {
  private final ScanLimit limit;
  private @Nullable FlatVector best;
  private @Nullable Threshold threshold;

  TopRows(ScanLimit limit) {
    this.limit = limit;
  }

  /// The position of the key among the scan's columns.
  int column() {
    return limit.key().column();
  }

  boolean mayHave(ColumnStatistics statistics, int range) {
    FlatVector bounds = limit.bestBounds(statistics);
    return threshold == null
        || bounds.isNull(range)
        || (limit.key().nullsFirst() && statistics.nullCount()[range] > 0)
        || threshold.admits(bounds, range);
  }

  /// Those of `rows` that are not beaten yet. It may come before the scan's filters.
  @Override
  public Selection select(Columns input, Selection rows, Allocator allocator) {
    return threshold == null
        ? rows
        : threshold.select(input.column(column(), rows, allocator), rows, allocator);
  }

  /// Learns of rows that have passed every filter, and gives those that are still not beaten.
  Selection admit(Columns input, Selection rows, Allocator allocator) {
    Selection contenders = rows.size() == 0 ? rows : select(input, rows, allocator);
    if (contenders.size() == 0) {
      return contenders;
    }
    Vector keys = input.column(column(), contenders, allocator);
    VectorBuilder known = VectorBuilder.of(keys.type());
    if (best != null) {
      known.appendAll(best);
    }
    known.appendAll(keys);
    FlatVector all = known.build();
    SortKey key = new SortKey(0, limit.key().descending(), limit.key().nullsFirst());
    int[] order = RowSorter.sort(new Batch(all.size(), List.of(all)), List.of(key));
    best = all.take(order, Math.min(order.length, limit.count()), allocator).copy();
    if (best.size() < limit.count()) {
      return contenders;
    }
    threshold = Threshold.at(key, best, limit.count() - 1);
    return threshold.select(keys, contenders, allocator);
  }
}
