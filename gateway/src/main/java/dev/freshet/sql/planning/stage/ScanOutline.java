package dev.freshet.sql.planning.stage;

import dev.freshet.engine.function.Environment;
import dev.freshet.sql.planning.pruning.ScanBill;
import dev.freshet.sql.planning.pruning.Unpruned;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.TableName;
import java.util.List;

/// How much of its table a scan reads.
///
/// @param rows those in the ranges that it reads, deleted ones too
public record ScanOutline(
    String table,
    long rows,
    int partitionsScanned,
    int partitionsTotal,
    long rowGroupsScanned,
    long rowGroupsTotal,
    List<Unpruned> unpruned) {

  static ScanOutline of(
      Scan scan, CutStage cut, Segments segments, Environment environment, ExpressionText text) {
    List<SegmentSplit> splits = cut.splits();
    ScanBill bill = new ScanBill(segments);
    bill.add(scan, splits);
    long read =
        splits.stream().map(it -> List.of(it.file(), rowGroupOf(it, segments))).distinct().count();
    long groups = segments.partitions(scan.table()).rowGroupCount();
    int partitions = bill.partitionsTotal();
    List<Unpruned> unpruned = List.of();
    if (Math.max(groups, partitions) > 1
        && cut.nodes().size() > 1
        && cut.nodes().get(1) instanceof Filter(Scan _, var condition)) {
      boolean skipsNothing = read == groups && bill.partitionsScanned() == partitions;
      unpruned = Unpruned.of(scan, condition, skipsNothing, environment, text::of);
    }
    TableName name = scan.table().name();
    return new ScanOutline(
        name.dataset().dataset() + "." + name.table(),
        splits.stream().mapToLong(SegmentSplit::rows).sum(),
        bill.partitionsScanned(),
        partitions,
        read,
        groups,
        unpruned);
  }

  /// The first range of the split's row group.
  private static int rowGroupOf(SegmentSplit split, Segments segments) {
    Segment segment = segments.open(split.file());
    int range = segment.rangeAt(split.firstRow());
    while (!segment.startsRowGroup(range)) {
      range--;
    }
    return range;
  }
}
