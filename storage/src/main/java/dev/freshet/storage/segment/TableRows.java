package dev.freshet.storage.segment;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/// The live rows of one version of a table, or of one of its partitions, in their stored order.
public final class TableRows {
  /// What one [#read] aims to stay below, in logical bytes.
  private static final long PAGE_BYTES = 4 << 20;

  /// Charged for each value besides its size, so that a page of NULLs has a bound too.
  private static final int BYTES_PER_CELL = 8;

  private final Segments segments;
  private final Entity.Table table;
  private final Map<DataFile, Positions> rows;

  private TableRows(Segments segments, Entity.Table table, Map<DataFile, Positions> rows) {
    this.segments = segments;
    this.table = table;
    this.rows = rows;
    rows.values().removeIf(Positions::isEmpty);
  }

  public static TableRows of(Segments segments, Entity.Table table) {
    Map<DataFile, Positions> live = new LinkedHashMap<>();
    for (DataFile file : table.files()) {
      int end = Math.toIntExact(file.rows() - file.tombstones());
      live.put(file, Positions.range(0, end).minus(table.deleted(file)));
    }
    return new TableRows(segments, table, live);
  }

  /// The rows of the partition that a decorator such as `$20260131` names.
  ///
  /// @throws FreshetException if the table can have no such partition
  public TableRows inPartition(String id) {
    Partitioning partitioning = PartitionIds.check(table, id);
    segments.prepare(files(), List.of());
    Map<DataFile, Positions> chosen = new LinkedHashMap<>();
    rows.forEach(
        (file, live) ->
            chosen.put(file, live.intersection(partition(segments.open(file), partitioning, id))));
    return new TableRows(segments, table, chosen);
  }

  private Positions partition(Segment segment, Partitioning partitioning, String id) {
    var found = new RoaringBitmap();
    for (int range = 0; range < segment.rangeCount(); range++) {
      int first = segment.firstRow(range);
      int end = segment.firstRow(range + 1);
      if (!partitioning.equals(segment.partitioning())) {
        // The file is from before the table was given this partitioning.
        TableColumn column =
            table.layout().column(partitioning.columnId()).orElse(HiddenColumns.INGESTION_TIME);
        LongVector values = (LongVector) segment.read(List.of(column), first, end).column(0);
        LongVector keys = Partitions.keys(partitioning, values);
        IntStream.range(0, keys.size())
            .filter(row -> Partitions.id(partitioning, keys, row).equals(id))
            .forEach(row -> found.add(first + row));
      } else if (segment.partition(range).equals(id)) {
        found.add((long) first, (long) end);
      }
    }
    return Positions.wrap(found);
  }

  /// Where the rows are, as a transaction deletes them.
  public Map<DataFile, Positions> positions() {
    return Collections.unmodifiableMap(rows);
  }

  public long count() {
    return rows.values().stream().mapToLong(Positions::count).sum();
  }

  /// The size that BigQuery would give them. A deleted row counts as an average one of its range.
  public long logicalBytes() {
    List<TableColumn> columns = table.layout().columns();
    segments.prepare(files(), columns);
    long bytes = 0;
    for (Map.Entry<DataFile, Positions> file : rows.entrySet()) {
      Segment segment = segments.open(file.getKey());
      for (int range = 0; range < segment.rangeCount(); range++) {
        int live = count(file.getValue(), segment, range);
        bytes += live == 0 ? 0 : Math.round(live * rowBytes(segment, range, columns));
      }
    }
    return bytes;
  }

  /// The size of the files that hold them.
  public long storedBytes() {
    return rows.keySet().stream().mapToLong(DataFile::bytes).sum();
  }

  /// How many partitions have rows. Empty without partitioning, and while it is being changed.
  public OptionalInt partitionCount() {
    Partitioning partitioning = table.layout().partitioning();
    if (partitioning == null) {
      return OptionalInt.empty();
    }
    Set<String> ids = new HashSet<>();
    for (Map.Entry<DataFile, Positions> file : rows.entrySet()) {
      Segment segment = segments.open(file.getKey());
      if (!partitioning.equals(segment.partitioning())) {
        return OptionalInt.empty();
      }
      IntStream.range(0, segment.rangeCount())
          .filter(range -> count(file.getValue(), segment, range) > 0)
          .forEach(range -> ids.add(segment.partition(range)));
    }
    return OptionalInt.of(ids.size());
  }

  /// Up to `maxRows` rows from the one numbered `start`. It stops early at a few megabytes, but not
  /// before the first row.
  public List<Batch> read(List<TableColumn> columns, long start, long maxRows) {
    List<Batch> page = new ArrayList<>();
    long skip = start;
    long wanted = maxRows;
    double room = PAGE_BYTES;
    for (Map.Entry<DataFile, Positions> file : rows.entrySet()) {
      Positions live = file.getValue();
      if (skip >= live.count()) {
        skip -= live.count();
        continue;
      }
      Segment segment = segments.open(file.getKey());
      for (int range = 0; range < segment.rangeCount(); range++) {
        int count = count(live, segment, range);
        if (skip >= count) {
          skip -= count;
          continue;
        }
        if (wanted == 0) {
          return page;
        }
        double width = rowBytes(segment, range, columns) + BYTES_PER_CELL * columns.size();
        int size = (int) Math.min(Math.min(count - skip, wanted), (long) Math.ceil(room / width));
        int[] all = live.slice(segment.firstRow(range), segment.firstRow(range + 1)).toArray();
        page.add(segment.read(columns, Arrays.copyOfRange(all, (int) skip, count), size));
        skip = 0;
        wanted -= size;
        room -= size * width;
        if (room < 1) {
          return page;
        }
      }
    }
    return page;
  }

  private List<DataFile> files() {
    return List.copyOf(rows.keySet());
  }

  private static int count(Positions live, Segment segment, int range) {
    return live.count(segment.firstRow(range), segment.firstRow(range + 1));
  }

  private static double rowBytes(Segment segment, int range, List<TableColumn> columns) {
    long bytes = 0;
    for (TableColumn column : columns) {
      bytes += segment.statistics(column).logicalBytes()[range];
    }
    return (double) bytes / segment.rows(range);
  }
}
