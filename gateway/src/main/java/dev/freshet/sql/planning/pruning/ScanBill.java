package dev.freshet.sql.planning.pruning;

import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What some scans cost in BigQuery's terms: whole partitions of the columns that they read, each
/// counted once however many scans read it.
public final class ScanBill {
  private final Segments segments;
  private final Map<String, TableBill> tables = new HashMap<>();

  /// The partitions read of a table, and of each of its columns.
  private record TableBill(
      Entity.Table table, Set<String> partitions, Map<TableColumn, Set<String>> columns) {}

  public ScanBill(Segments segments) {
    this.segments = segments;
  }

  public void add(Scan scan, List<SegmentSplit> splits) {
    segments.prepare(splits.stream().map(SegmentSplit::file).distinct().toList(), scan.stored());
    Set<String> partitions = new HashSet<>();
    for (SegmentSplit split : splits) {
      Segment segment = segments.open(split.file());
      partitions.add(segment.partition(segment.rangeAt(split.firstRow())));
    }
    TableBill bill =
        tables.computeIfAbsent(
            scan.table().id(), _ -> new TableBill(scan.table(), new HashSet<>(), new HashMap<>()));
    bill.partitions().addAll(partitions);
    for (TableColumn column : scan.stored()) {
      bill.columns().computeIfAbsent(column, _ -> new HashSet<>()).addAll(partitions);
    }
  }

  public long bytesProcessed() {
    long bytes = 0;
    for (TableBill bill : tables.values()) {
      for (DataFile file : bill.table().files()) {
        Segment segment = segments.open(file);
        for (Map.Entry<TableColumn, Set<String>> column : bill.columns().entrySet()) {
          for (int group = 0; group < segment.rangeCount(); group++) {
            if (column.getValue().contains(segment.partition(group))) {
              bytes += segment.statistics(column.getKey()).logicalBytes()[group];
            }
          }
        }
      }
    }
    return bytes;
  }

  public int partitionsScanned() {
    return tables.values().stream().mapToInt(bill -> bill.partitions().size()).sum();
  }

  public int partitionsTotal() {
    return tables.values().stream().mapToInt(bill -> partitionsOf(bill.table())).sum();
  }

  private int partitionsOf(Entity.Table table) {
    if (table.layout().partitioning() == null) {
      return 1;
    }
    Set<String> partitions = new HashSet<>();
    for (DataFile file : table.files()) {
      Segment segment = segments.open(file);
      for (int group = 0; group < segment.rangeCount(); group++) {
        partitions.add(segment.partition(group));
      }
    }
    return partitions.size();
  }
}
