package dev.freshet.sql.planning.pruning;

import static java.util.Objects.requireNonNull;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.LiveRange;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What some scans cost in BigQuery's terms: the live rows of whole partitions, in the columns that
/// they read, each counted once however many scans read it. Rows that have yet to be moved to their
/// partitions count only if they are read.
public final class ScanBill {
  private final Segments segments;

  /// One table may be read at two of its versions, which share an id.
  private final IdentityHashMap<Entity.Table, TableBill> tables = new IdentityHashMap<>();

  public ScanBill(Segments segments) {
    this.segments = segments;
  }

  /// Adds a scan, given what is left of its table after pruning.
  public void add(Scan scan, List<SegmentSplit> splits) {
    List<TableColumn> billed = Lists.filter(scan.stored(), it -> !HiddenColumns.isHidden(it));
    segments.prepare(splits.stream().map(SegmentSplit::file).distinct().toList(), billed);
    TableBill bill = tables.computeIfAbsent(scan.table(), it -> new TableBill(segments, it));
    splits.forEach(split -> bill.add(split, billed));
  }

  public long bytesProcessed() {
    return tables.values().stream().mapToLong(TableBill::bytes).sum();
  }

  public int partitionsScanned() {
    return tables.values().stream().mapToInt(bill -> bill.readWhole.size()).sum();
  }

  public int partitionsTotal() {
    return tables.values().stream().mapToInt(TableBill::partitionCount).sum();
  }

  private static final class TableBill {
    private final boolean partitioned;
    private final Map<String, List<LiveRange>> partitions = new HashMap<>();
    private final Map<DataFile, List<LiveRange>> files = new HashMap<>();

    /// The columns read of each partition, and of each misplaced range.
    private final Map<String, Set<TableColumn>> readWhole = new HashMap<>();

    private final Map<LiveRange, Set<TableColumn>> readAlone = new HashMap<>();

    TableBill(Segments segments, Entity.Table table) {
      partitioned = table.layout().partitioning() != null;
      LiveRange.forEach(
          segments,
          table,
          range -> {
            partitions.computeIfAbsent(range.partition(), _ -> new ArrayList<>()).add(range);
            files.computeIfAbsent(range.file(), _ -> new ArrayList<>()).add(range);
          });
    }

    void add(SegmentSplit split, List<TableColumn> columns) {
      List<LiveRange> ranges = requireNonNull(files.get(split.file()));
      Segment segment = ranges.getFirst().segment();
      int last = segment.rangeAt(split.endRow() - 1);
      for (LiveRange range : ranges.subList(segment.rangeAt(split.firstRow()), last + 1)) {
        Set<TableColumn> whole = readWhole.computeIfAbsent(range.partition(), _ -> new HashSet<>());
        (range.misplaced() ? readAlone.computeIfAbsent(range, _ -> new HashSet<>()) : whole)
            .addAll(columns);
      }
    }

    long bytes() {
      long bytes = 0;
      for (Map.Entry<String, Set<TableColumn>> read : readWhole.entrySet()) {
        for (LiveRange range : requireNonNull(partitions.get(read.getKey()))) {
          bytes +=
              range.logicalBytes(
                  range.misplaced() ? readAlone.getOrDefault(range, Set.of()) : read.getValue());
        }
      }
      return bytes;
    }

    int partitionCount() {
      if (!partitioned) {
        return 1;
      }
      return (int)
          partitions.values().stream()
              .filter(ranges -> ranges.stream().anyMatch(range -> range.liveRows() > 0))
              .count();
    }
  }
}
