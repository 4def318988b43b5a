package dev.freshet.engine.plan;

import dev.freshet.storage.segment.ColumnStatistics;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import java.util.Optional;

/// Says that a stage keeps only the first `count` of its scan's rows, in an order that starts with
/// `key`, a position in the scan's columns.
public record ScanLimit(SortKey key, int count) {
  /// A scan sorts this many keys again for each batch that has a better one.
  private static final int MAX_COUNT = 1024;

  /// The limit of a stage that has nothing but projections between its scan and a top-N.
  public static Optional<ScanLimit> of(Stage stage) {
    if (!(stage.source() instanceof Source.Scan scan)) {
      return Optional.empty();
    }
    List<Step> steps = stage.steps();
    int projections = (int) steps.stream().takeWhile(Step.Project.class::isInstance).count();
    if (projections == steps.size()
        || !(steps.get(projections) instanceof Step.Sort(List<SortKey> keys, long count))
        || keys.isEmpty()
        || count < 1
        || count > MAX_COUNT) {
      return Optional.empty();
    }
    SortKey key = keys.getFirst();
    int position = key.column();
    for (Step step : steps.subList(0, projections).reversed()) {
      if (!(((Step.Project) step).expressions().get(position) instanceof Expr.Column column)) {
        return Optional.empty();
      }
      position = column.id();
    }
    SortKey stored = new SortKey(scan.outputs().get(position), key.descending(), key.nullsFirst());
    return Optional.of(new ScanLimit(stored, (int) count));
  }

  /// For each range, the value that comes first of those that are not NULL, if it is known.
  public FlatVector bestBounds(ColumnStatistics statistics) {
    return key.descending() ? statistics.max() : statistics.min();
  }
}
