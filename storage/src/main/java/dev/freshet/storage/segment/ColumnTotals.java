package dev.freshet.storage.segment;

import dev.freshet.storage.vector.FlatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A column's [ColumnStatistics] over a whole segment, deleted rows included. It is for estimates:
/// `min` and `max` are boxed, and pass over the ranges that keep no bounds.
public record ColumnTotals(
    @Nullable Object min, @Nullable Object max, long nullCount, long logicalBytes) {
  static ColumnTotals of(ColumnStatistics ranges) {
    return new ColumnTotals(
        extreme(ranges.min(), -1),
        extreme(ranges.max(), 1),
        Arrays.stream(ranges.nullCount()).sum(),
        Arrays.stream(ranges.logicalBytes()).sum());
  }

  private static @Nullable Object extreme(FlatVector bounds, int sign) {
    int best = -1;
    for (int row = 0; row < bounds.size(); row++) {
      if (!bounds.isNull(row) && (best < 0 || sign * bounds.compareValues(row, bounds, best) > 0)) {
        best = row;
      }
    }
    return best < 0 ? null : bounds.get(best);
  }
}
