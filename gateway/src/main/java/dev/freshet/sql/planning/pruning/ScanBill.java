package dev.freshet.sql.planning.pruning;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.PartitionIndex;
import dev.freshet.storage.segment.PartitionIndex.Range;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.TableColumn;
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
    return tables.values().stream().mapToInt(bill -> bill.index.partitionCount()).sum();
  }

  private static final class TableBill {
    private final Segments segments;
    private final PartitionIndex index;

    /// The columns read of each partition, and of each misplaced range.
    private final Map<String, Set<TableColumn>> readWhole = new HashMap<>();

    private final Map<Range, Set<TableColumn>> readAlone = new HashMap<>();

    TableBill(Segments segments, Entity.Table table) {
      this.segments = segments;
      this.index = segments.partitions(table);
    }

    void add(SegmentSplit split, List<TableColumn> columns) {
      Segment segment = segments.open(split.file());
      int first = segment.rangeAt(split.firstRow());
      int last = segment.rangeAt(split.endRow() - 1);
      for (Range range : index.rangesOf(split.file()).subList(first, last + 1)) {
        Set<TableColumn> whole = readWhole.computeIfAbsent(range.partition(), _ -> new HashSet<>());
        (range.misplaced() ? readAlone.computeIfAbsent(range, _ -> new HashSet<>()) : whole)
            .addAll(columns);
      }
    }

    long bytes() {
      long bytes = 0;
      for (Map.Entry<String, Set<TableColumn>> read : readWhole.entrySet()) {
        for (Range range : index.rangesOf(read.getKey())) {
          bytes +=
              range.logicalBytes(
                  segments,
                  range.misplaced() ? readAlone.getOrDefault(range, Set.of()) : read.getValue());
        }
      }
      return bytes;
    }
  }
}
