package dev.freshet.server.mixer;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.shard.Delta;
import dev.freshet.shard.Topology;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The aggregate state that a live query's earlier rounds made of their splits, so that the next
/// scans only what has changed. A split never changes: new deletions make it another split.
public final class KeptStates {
  private static final long MAX_BYTES = 4 << 20;

  private final List<Kept> kept = new ArrayList<>();
  private @Nullable Stage madeBy;
  private long bytes;

  /// State to merge as it is, and the splits that it leaves to be read.
  record Reuse(List<Batch> states, List<Split> unread) {}

  private record Kept(List<SegmentSplit> splits, List<Batch> states, long bytes) {}

  /// The stage whose state may be kept, if what it makes of a split depends on nothing else.
  static Optional<Stage> stageOf(Topology topology) {
    return topology
        .splitwiseStage()
        .filter(
            stage ->
                stage.source() instanceof Source.Scan scan && isRepeatable(scan, stage.steps()));
  }

  private static boolean isRepeatable(Source.Scan scan, List<Step> steps) {
    return scan.filters().stream().allMatch(KeptStates::isRepeatable)
        && steps.stream()
            .allMatch(
                step ->
                    switch (step) {
                      case Step.Filter filter -> isRepeatable(filter.condition());
                      case Step.Project project ->
                          project.expressions().stream().allMatch(KeptStates::isRepeatable);
                      case Step.Unnest unnest -> isRepeatable(unnest.condition());
                      default -> step instanceof Step.Aggregate;
                    });
  }

  private static boolean isRepeatable(Expr expression) {
    return !Traits.isVolatile(expression) && !readsTheClock(expression);
  }

  private static boolean readsTheClock(Expr expression) {
    return expression instanceof Expr.Call call
        && (call.function().startsWith("current_")
            || call.arguments().stream().anyMatch(KeptStates::readsTheClock));
  }

  /// Begins a round, and forgets what it cannot use.
  synchronized Reuse begin(Stage stage, List<Split> splits) {
    if (!stage.equals(madeBy)) {
      kept.clear();
      madeBy = stage;
    }
    Map<SegmentSplit, Split> unread = new LinkedHashMap<>();
    splits.forEach(split -> unread.put(contentOf(split), split));
    kept.removeIf(each -> !take(each.splits(), unread.keySet()));
    bytes = kept.stream().mapToLong(Kept::bytes).sum();
    return new Reuse(
        kept.stream().flatMap(each -> each.states().stream()).toList(),
        List.copyOf(unread.values()));
  }

  private static boolean take(List<SegmentSplit> wanted, Set<SegmentSplit> from) {
    boolean hasAll = from.containsAll(wanted);
    if (hasAll) {
      wanted.forEach(from::remove);
    }
    return hasAll;
  }

  /// Keeps a delta if there is room. Its splits are numbered by their places in `splits`.
  synchronized void add(Stage stage, List<Split> splits, Delta delta) {
    if (stage.equals(madeBy) && bytes + delta.retainedBytes() <= MAX_BYTES) {
      kept.add(
          new Kept(
              delta.splits().stream().map(id -> contentOf(splits.get(id))).toList(),
              delta.states(),
              delta.retainedBytes()));
      bytes += delta.retainedBytes();
    }
  }

  /// A split without its file's place in the table, which moves when another file goes.
  private static SegmentSplit contentOf(Split split) {
    SegmentSplit rows = ((Split.OfSegment) split).split();
    return new SegmentSplit(rows.file(), 0, rows.firstRow(), rows.rows(), rows.deleted());
  }
}
