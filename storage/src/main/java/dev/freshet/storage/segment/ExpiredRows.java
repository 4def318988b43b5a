package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.LongVector;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/// Finds the rows of time partitions that ended longer ago than their table keeps them. The
/// partitions of NULL and of times out of range never expire.
public final class ExpiredRows {
  private final Partitioning.ByTime partitioning;
  private final TableColumn column;
  private final long firstKeptKey;

  private ExpiredRows(Partitioning.ByTime partitioning, TableColumn column, long firstKeptKey) {
    this.partitioning = partitioning;
    this.column = column;
    this.firstKeptKey = firstKeptKey;
  }

  /// The table as a reader sees it at `now`, whether or not a commit has deleted those rows.
  public static Entity.Table hide(Segments segments, Entity.Table table, Instant now) {
    return Masking.hide(table, of(segments, table, now));
  }

  /// The expired positions that are not deleted yet, for each file that has any.
  public static Map<DataFile, Positions> of(Segments segments, Entity.Table table, Instant now) {
    Optional<Long> lifeMillis = table.metadata().option(Option.PARTITION_EXPIRATION_MILLIS);
    if (lifeMillis.isEmpty()
        || !(table.layout().partitioning() instanceof Partitioning.ByTime partitioning)) {
      return Map.of();
    }
    long cutoff = Longs.unbox(now.minusMillis(Math.min(lifeMillis.get(), 2 * now.toEpochMilli())));
    long firstKeptKey = Partitions.timeKey(partitioning.unit(), ScalarType.TIMESTAMP, cutoff);
    if (firstKeptKey == Partitions.UNPARTITIONED) {
      return Map.of();
    }
    TableColumn column =
        table.layout().column(partitioning.columnId()).orElse(HiddenColumns.INGESTION_TIME);
    ExpiredRows finder = new ExpiredRows(partitioning, column, firstKeptKey);
    segments.prepare(table.files(), List.of(column));
    Map<DataFile, Positions> expired = new HashMap<>();
    for (DataFile file : table.files()) {
      Positions found = finder.in(segments.open(file)).minus(table.deleted(file));
      if (!found.isEmpty()) {
        expired.put(file, found);
      }
    }
    return expired;
  }

  private Positions in(Segment segment) {
    ColumnStatistics statistics = segment.statistics(column);
    LongVector first = Partitions.keys(partitioning, (LongVector) statistics.min());
    LongVector last = Partitions.keys(partitioning, (LongVector) statistics.max());
    boolean inPlace = partitioning.equals(segment.partitioning());
    RoaringBitmap expired = new RoaringBitmap();
    for (int range = 0; range < segment.rangeCount(); range++) {
      int from = segment.firstRow(range);
      int to = segment.firstRow(range + 1);
      if (isExpired(first, range) && isExpired(last, range) && statistics.nullCount()[range] == 0) {
        expired.add((long) from, (long) to);
      } else if (!inPlace && mayHaveExpired(first, range)) {
        // Only the rows can say, until they have been moved to the table's partitions.
        LongVector values = (LongVector) segment.read(List.of(column), from, to).column(0);
        LongVector keys = Partitions.keys(partitioning, values);
        for (int row = 0; row < keys.size(); row++) {
          if (isExpired(keys, row)) {
            expired.add(from + row);
          }
        }
      }
    }
    return Positions.wrap(expired);
  }

  private boolean isExpired(LongVector keys, int row) {
    return !keys.isNull(row) && keys.values()[row] < firstKeptKey;
  }

  /// A least value that is out of range says nothing of the others.
  private boolean mayHaveExpired(LongVector first, int range) {
    return isExpired(first, range)
        || (!first.isNull(range) && first.values()[range] == Partitions.UNPARTITIONED);
  }
}
