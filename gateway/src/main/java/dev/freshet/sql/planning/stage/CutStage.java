package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Stage;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.SegmentSplit;
import java.util.List;
import java.util.Optional;

/// A stage, the row groups that it scans, and the nodes that it carries out, from its source on.
public record CutStage(Stage stage, List<SegmentSplit> splits, List<Relation> nodes) {
  /// The scan that the stage starts with, if it does.
  public Optional<Scan> scan() {
    return nodes.getFirst() instanceof Scan scan ? Optional.of(scan) : Optional.empty();
  }
}
