package dev.freshet.sql.planning;

import dev.freshet.engine.plan.ScanLimit;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.FlatVector;
import java.util.List;

/// Has a scan under a top-N read its most promising splits first, so that it can skip the rest.
final class SplitOrder {
  private record Ranked(SegmentSplit split, FlatVector bounds, int range) {}

  private SplitOrder() {}

  static List<SegmentSplit> of(Stage stage, List<SegmentSplit> splits, Segments segments) {
    ScanLimit limit = ScanLimit.of(stage).orElse(null);
    if (limit == null) {
      return splits;
    }
    TableColumn column = ((Source.Scan) stage.source()).columns().get(limit.key().column());
    segments.prepare(splits.stream().map(SegmentSplit::file).distinct().toList(), List.of(column));
    return splits.stream()
        .map(
            split -> {
              Segment segment = segments.open(split.file());
              FlatVector bounds = limit.bestBounds(segment.statistics(column));
              return new Ranked(split, bounds, segment.rangeAt(split.firstRow()));
            })
        .sorted((a, b) -> limit.key().compare(a.bounds(), a.range(), b.bounds(), b.range()))
        .map(Ranked::split)
        .toList();
  }
}
