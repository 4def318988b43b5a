package dev.freshet.server.mixer;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.shard.Order;
import dev.freshet.shard.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Hands a query's splits to the shards that ask, a few at a time, so a slow shard gets fewer.
final class SplitDealer {
  private static final int MAX_SPLITS_PER_LANE = 4;

  private final Topology topology;
  private final Map<Integer, List<Split>> splits;
  private final Map<Integer, Queue<Integer>> undealt = new HashMap<>();

  /// With `shuffled`, splits go in random order, so that those read so far are a fair sample.
  SplitDealer(Topology topology, Map<Integer, List<Split>> splits, boolean shuffled) {
    this.topology = topology;
    this.splits = splits;
    for (Stage stage : topology.plan().stages()) {
      if (!(stage.source() instanceof Source.Receive || stage.source() instanceof Source.Values)) {
        List<Integer> ids =
            new ArrayList<>(IntStream.range(0, splitsOf(stage.id()).size()).boxed().toList());
        if (shuffled) {
          Collections.shuffle(ids);
        }
        undealt.put(stage.id(), new ArrayDeque<>(ids));
      }
    }
  }

  int total() {
    return splits.values().stream().mapToInt(List::size).sum();
  }

  /// A first grant for each stage that reads splits on `node`.
  List<Order.Grant> firstGrants(String node) {
    return undealt.keySet().stream()
        .filter(stage -> lanes(stage, node) > 0)
        .map(stage -> grant(stage, node))
        .toList();
  }

  /// Grants shrink towards the end, so that shards finish together. A lone shard gets everything.
  synchronized Order.Grant grant(int stage, String node) {
    Queue<Integer> left = requireNonNull(undealt.get(stage));
    int shards = topology.shards().size();
    int count =
        shards == 1
            ? left.size()
            : Math.min(
                Math.ceilDiv(left.size(), 2 * shards), MAX_SPLITS_PER_LANE * lanes(stage, node));
    List<Integer> ids = Stream.generate(left::remove).limit(count).toList();
    return new Order.Grant(
        topology.query(),
        stage,
        ids,
        ids.stream().map(splitsOf(stage)::get).toList(),
        left.isEmpty());
  }

  private int lanes(int stage, String node) {
    return topology.laneCount(topology.plan().stages().get(stage), node);
  }

  private List<Split> splitsOf(int stage) {
    return splits.getOrDefault(stage, List.of());
  }
}
