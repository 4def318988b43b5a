package dev.freshet.shard;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.cluster.exchange.Routing;
import dev.freshet.cluster.membership.Member;
import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Where a query's lanes are and who sends to whom. Every node works this out alike.
///
/// @param mixer the id of the gateway's node
public record Topology(String query, QueryPlan plan, String mixer, List<Member> shards) {
  /// The lanes of a stage, as ends of `exchange`, node by node.
  public List<Endpoint> lanes(Stage stage, int exchange) {
    List<Endpoint> lanes = new ArrayList<>();
    switch (stage.placement()) {
      case MIXER -> lanes.add(new Endpoint(query, exchange, mixer, stage.id(), 0));
      case ONE_SHARD -> lanes.add(new Endpoint(query, exchange, soleShard(), stage.id(), 0));
      case EVERY_SHARD -> {
        for (Member shard : shards) {
          for (int lane = 0; lane < shard.threads(); lane++) {
            lanes.add(new Endpoint(query, exchange, shard.id(), stage.id(), lane));
          }
        }
      }
    }
    return lanes;
  }

  public int laneCount(Stage stage, String node) {
    return (int) lanes(stage, 0).stream().filter(lane -> lane.node().equals(node)).count();
  }

  /// The gateway's own shard if it has one, which saves its rows a trip.
  private String soleShard() {
    return shards.stream().anyMatch(shard -> shard.id().equals(mixer))
        ? mixer
        : shards.getFirst().id();
  }

  /// The stage that reads an exchange, as its source or as a build side.
  Stage readerOf(int exchange) {
    return plan.stages().stream()
        .filter(
            stage ->
                stage.source().equals(new Source.Receive(exchange))
                    || joinOf(stage, exchange).isPresent())
        .findFirst()
        .orElseThrow();
  }

  static Optional<Step.Join> joinOf(Stage stage, int exchange) {
    return joinsOf(stage).filter(join -> join.build() == exchange).findFirst();
  }

  static Stream<Step.Join> joinsOf(Stage stage) {
    return stage.steps().stream().filter(Step.Join.class::isInstance).map(Step.Join.class::cast);
  }

  /// The ends that `node` sends to. A build side has one on each node, shared by its lanes.
  List<Endpoint> receivers(int exchange, String node) {
    Stage reader = readerOf(exchange);
    boolean isBuild = joinOf(reader, exchange).isPresent();
    List<Endpoint> all =
        lanes(reader, exchange).stream().filter(lane -> !isBuild || lane.lane() == 0).toList();
    if (plan.exchanges().get(exchange).distribution() != Distribution.ANY) {
      return all;
    }
    List<Endpoint> local = all.stream().filter(lane -> lane.node().equals(node)).toList();
    return local.isEmpty() ? all : local;
  }

  /// How many lanes send to `receiver`.
  public int senderCount(Endpoint receiver) {
    int exchange = receiver.exchange();
    int senders = 0;
    for (Member shard : shards) {
      if (receivers(exchange, shard.id()).contains(receiver)) {
        for (Stage stage : plan.stages()) {
          senders += stage.outputs().contains(exchange) ? laneCount(stage, shard.id()) : 0;
        }
      }
    }
    return senders;
  }

  Routing routing(int exchange) {
    Exchange planned = plan.exchanges().get(exchange);
    return switch (planned.distribution()) {
      case ANY -> new Routing.Any();
      case BROADCAST -> new Routing.All();
      case HASH -> new Routing.Hash(planned.keys());
    };
  }

  /// Whether each node that has a part of this build side has all of it.
  boolean isWholeOnEachNode(int exchange) {
    return plan.exchanges().get(exchange).distribution() == Distribution.BROADCAST
        || lanes(readerOf(exchange), exchange).stream().map(Endpoint::node).distinct().count() == 1;
  }

  boolean feedsMixer(Stage stage) {
    return plan.mixerStage().source() instanceof Source.Receive(int exchange)
        && stage.outputs().equals(List.of(exchange));
  }
}
