package dev.freshet.shard;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Shows a mixer's deltas to a listener as they pass, for as long as they are small.
public final class DeltaWatch {
  /// Hears of no delta.
  public static final DeltaWatch NONE = new DeltaWatch(null);

  /// With more groups than this, few would have the evidence for an estimate.
  private static final int MAX_ROWS = 10_000;

  private static final long MAX_BYTES = 4 << 20;

  private final Map<Endpoint, List<Batch>> open = new HashMap<>();
  private @Nullable Consumer<Delta> listener;

  public DeltaWatch(@Nullable Consumer<Delta> listener) {
    this.listener = listener;
  }

  /// Whether the listener has heard of every delta so far.
  public boolean isWatching() {
    return listener != null;
  }

  /// Notes a part of a delta that will be merged. The last part names the splits.
  void add(Endpoint sender, Batch states, List<Integer> splits) {
    if (listener == null) {
      return;
    }
    List<Batch> parts = open.computeIfAbsent(sender, _ -> new ArrayList<>());
    if (states.size() > 0) {
      parts.add(states);
    }
    Delta delta = new Delta(splits, parts);
    if (parts.stream().mapToInt(Batch::size).sum() > MAX_ROWS
        || delta.retainedBytes() > MAX_BYTES) {
      listener = null;
      open.clear();
    } else if (!splits.isEmpty()) {
      open.remove(sender);
      listener.accept(delta);
    }
  }
}
