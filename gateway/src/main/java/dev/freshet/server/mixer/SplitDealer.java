package dev.freshet.server.mixer;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.placement.Rendezvous;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.shard.Order;
import dev.freshet.shard.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/// Hands one stage's splits to the shards that ask, a few at a time, so a slow shard gets fewer.
///
/// Each split has a home, the shard whose cache is likely to hold it. A shard is given its own
/// first, and then those of whichever shard has the most left. Earlier splits always go before
/// later ones, since an estimate rests on those at the front of the list.
final class SplitDealer {
  /// A split takes about a millisecond, and a grant costs its two nodes several between them.
  private static final int MAX_SPLITS_PER_LANE = 128;

  private final Topology topology;
  private final Stage stage;
  private final List<Split> splits;
  private final Map<String, Queue<Integer>> undealtByHome = new HashMap<>();

  SplitDealer(Topology topology, Stage stage, List<Split> splits) {
    this.topology = topology;
    this.stage = stage;
    this.splits = splits;
    topology.shards().forEach(shard -> undealtByHome.put(shard.id(), new PriorityQueue<>()));
    IntStream.range(0, splits.size()).forEach(this::putBack);
  }

  int total() {
    return splits.size();
  }

  int undealt() {
    return undealtByHome.values().stream().mapToInt(Queue::size).sum();
  }

  void putBack(int id) {
    String home = Rendezvous.ownerOf(splits.get(id).placementKey(), topology.shards()).id();
    requireNonNull(undealtByHome.get(home)).add(id);
  }

  /// Deals fewer towards the end, so that shards finish together. A lone shard gets everything.
  List<Integer> deal(String node) {
    int shards = topology.shards().size();
    int count =
        shards == 1
            ? undealt()
            : Math.min(
                Math.ceilDiv(undealt(), 2 * shards),
                MAX_SPLITS_PER_LANE * topology.laneCount(stage, node));
    Queue<Integer> own = requireNonNull(undealtByHome.get(node));
    List<Integer> ids = new ArrayList<>(count);
    while (ids.size() < count) {
      ids.add(
          own.isEmpty()
              ? Collections.max(undealtByHome.values(), Comparator.comparingInt(Queue::size))
                  .remove()
              : own.remove());
    }
    return ids;
  }

  Order.Grant grant(List<Integer> ids, boolean last) {
    return new Order.Grant(
        topology.query(), stage.id(), ids, ids.stream().map(splits::get).toList(), last);
  }

  /// The next grant, for a stage whose splits run exactly once.
  synchronized Order.Grant next(String node) {
    List<Integer> ids = deal(node);
    return grant(ids, undealt() == 0);
  }
}
