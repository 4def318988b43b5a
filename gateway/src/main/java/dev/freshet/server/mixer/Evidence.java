package dev.freshet.server.mixer;

import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.server.estimate.Projection;
import dev.freshet.shard.Delta;
import dev.freshet.shard.DeltaWatch;
import dev.freshet.shard.Report;
import dev.freshet.shard.Topology;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Which splits one attempt reads, in what order, and what it learns from their deltas besides the
/// answer: estimates, and state for a live query's next round.
final class Evidence {
  private final Map<Integer, List<Split>> splits;
  private final boolean hasPartials;
  private final Queue<Batch> knownStates = new ArrayDeque<>();
  private final List<Consumer<Delta>> listeners = new ArrayList<>();
  private final @Nullable Projection projection;
  private final DeltaWatch watch;
  private final boolean isKept;

  Evidence(
      Topology topology,
      Map<Integer, List<Split>> planned,
      Reporting reporting,
      Segments segments) {
    splits = new TreeMap<>(planned);
    hasPartials = reporting.partials() && topology.plan().mergesInMixer();
    if (hasPartials) {
      shuffle(new Random(reporting.seed()));
    }
    KeptStates kept = reporting.kept();
    if (kept != null) {
      KeptStates.stageOf(topology).ifPresent(stage -> reuse(kept, stage));
    }
    isKept = !listeners.isEmpty();
    projection =
        hasPartials && knownStates.isEmpty()
            ? Projection.of(topology, splits, segments).orElse(null)
            : null;
    if (projection != null) {
      listeners.add(projection::add);
    }
    watch = new DeltaWatch(listeners.stream().reduce(Consumer::andThen).orElse(null));
  }

  /// So that the splits read so far are a fair sample.
  private void shuffle(Random random) {
    splits.replaceAll((_, ofStage) -> new ArrayList<>(ofStage));
    splits.values().forEach(ofStage -> Collections.shuffle(ofStage, random));
  }

  private void reuse(KeptStates kept, Stage stage) {
    KeptStates.Reuse reuse = kept.begin(stage, splits(stage));
    splits.put(stage.id(), reuse.unread());
    knownStates.addAll(reuse.states());
    listeners.add(delta -> kept.add(stage, reuse.unread(), delta));
  }

  /// Those that a stage is to read, in order.
  List<Split> splits(Stage stage) {
    return splits.getOrDefault(stage.id(), List.of());
  }

  boolean hasPartials() {
    return hasPartials;
  }

  /// Whether the deltas are wanted for a later round.
  boolean isKept() {
    return isKept;
  }

  DeltaWatch watch() {
    return watch;
  }

  /// State of splits that need not be read again, until it has all been taken.
  @Nullable Batch nextKnownState() {
    return knownStates.poll();
  }

  void joined(Report.Built join) {
    if (projection != null) {
      projection.joined(join);
    }
  }

  /// Nothing unless it can give estimates now.
  @Nullable Projection projection() {
    return projection != null && watch.isWatching() && projection.hasEvidence() ? projection : null;
  }
}
