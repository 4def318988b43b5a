package dev.freshet.sql.planning.estimate;

import static java.util.Objects.requireNonNull;

import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.ColumnTotals;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Longs;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A guess at a column's values.
///
/// @param domain how many values its rows draw from. A filter on another column leaves this alone,
///   which is what makes a join of two filtered tables come out right.
/// @param distinct how many of those occur
/// @param min the least as a [#position], or NaN if unknown
/// @param nulls the share of rows that are NULL
/// @param origin the scan that it comes from, if any
public record Spread(
    double domain, double distinct, double min, double max, double nulls, @Nullable Scan origin) {
  private static final double USUAL_NULLS = 0.05;

  /// All that is known of a column with this many values.
  static Spread of(double distinct) {
    return new Spread(distinct, distinct, Double.NaN, Double.NaN, USUAL_NULLS, null);
  }

  /// A stored column, from the statistics of its table's segments.
  static Spread ofStored(Segments segments, Scan scan, TableColumn column) {
    double rows = Math.max(1, rowsOf(scan));
    if (column.equals(HiddenColumns.ADDRESS)) {
      return new Spread(rows, rows, Double.NaN, Double.NaN, 0, scan);
    }
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    double nulls = 0;
    segments.prepare(scan.table().files(), List.of(column));
    for (DataFile file : scan.table().files()) {
      ColumnTotals totals = segments.open(file).totals(column);
      min = totals.min() == null ? min : Math.min(min, position(totals.min()));
      max = totals.max() == null ? max : Math.max(max, position(totals.max()));
      nulls += (double) totals.nullCount();
    }
    double distinct =
        Math.clamp((double) segments.distinctValues(scan.table().files(), column), 1, rows);
    return new Spread(distinct, distinct, min, max, nulls / writtenRows(scan), scan);
  }

  static double rowsOf(Scan scan) {
    return (double) scan.table().liveRows();
  }

  /// The rows that statistics describe, deleted or not: at least one.
  static double writtenRows(Scan scan) {
    return Math.max(
        1,
        scan.table().files().stream()
            .mapToDouble(it -> (double) (it.rows() - it.tombstones()))
            .sum());
  }

  /// Where a value lies on the number line, or NaN if it has no place there.
  static double position(@Nullable Object value) {
    return switch (value) {
      case Number number -> number.doubleValue();
      case LocalDate _, LocalDateTime _, Instant _ -> (double) Longs.unbox(requireNonNull(value));
      case null, default -> Double.NaN;
    };
  }

  boolean hasRange() {
    return Double.isFinite(max - min) && min <= max;
  }

  /// In a relation with no more than this many rows.
  Spread atMost(double count) {
    return count >= distinct
        ? this
        : new Spread(domain, Math.max(1, count), min, max, nulls, origin);
  }

  /// After a condition on this column has kept a share of its values, between these bounds.
  Spread narrowed(double share, double newMin, double newMax) {
    return new Spread(
        Math.max(1, domain * share), Math.max(1, distinct * share), newMin, newMax, 0, origin);
  }

  /// After an inner join has made it equal to another.
  Spread equalTo(Spread other) {
    double shared = Math.min(domain, other.domain);
    double both = Math.max(1, distinct * other.distinct / Math.max(domain, other.domain));
    return new Spread(shared, both, min, max, 0, origin);
  }
}
