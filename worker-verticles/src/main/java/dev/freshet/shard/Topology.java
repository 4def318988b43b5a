package dev.freshet.shard;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.cluster.exchange.Routing;
import dev.freshet.cluster.membership.Member;
import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Where a query's lanes are and who sends to whom. Every node works this out alike.
///
/// @param mixer the id of the gateway's node
/// @param rerunsSplits whether there may be a [#rerunnableStage]
/// @param brief whether the work is too little to share among a shard's threads
public record Topology(
    String query,
    QueryPlan plan,
    String mixer,
    List<Member> shards,
    boolean rerunsSplits,
    boolean brief) {
  /// The lanes of a stage, as ends of `exchange`, node by node.
  List<Endpoint> lanes(Stage stage, int exchange) {
    List<Endpoint> lanes = new ArrayList<>();
    for (String node : stage.placement() == Placement.MIXER ? List.of(mixer) : shardIds()) {
      for (int lane = 0; lane < laneCount(stage, node); lane++) {
        lanes.add(new Endpoint(query, exchange, node, stage.id(), lane));
      }
    }
    return lanes;
  }

  public int laneCount(Stage stage, String node) {
    int index = indexOf(node);
    return switch (stage.placement()) {
      case EVERY_SHARD -> index < 0 ? 0 : brief ? 1 : shards.get(index).threads();
      // The gateway's own shard if it has one, which saves the rows a trip.
      case ONE_SHARD -> index == Math.max(indexOf(mixer), 0) ? 1 : 0;
      case RELAY -> index % span(stage) == 0 ? 1 : 0;
      case MIXER -> node.equals(mixer) ? 1 : 0;
    };
  }

  private int indexOf(String node) {
    int index = shards.size() - 1;
    while (index >= 0 && !shards.get(index).id().equals(node)) {
      index--;
    }
    return index;
  }

  private List<String> shardIds() {
    return shards.stream().map(Member::id).toList();
  }

  /// How many shards lie under each lane of a level of intermediate mixers.
  private int span(Stage relay) {
    long level =
        plan.stages().stream()
            .filter(stage -> stage.placement() == Placement.RELAY && stage.id() <= relay.id())
            .count();
    return (int) Math.pow(plan.settings().fanIn(), (double) level);
  }

  /// The ends that `sender` sends to. A build side has one on each node, shared by its lanes.
  List<Endpoint> receivers(Endpoint sender) {
    int exchange = sender.exchange();
    Stage reader = plan.readerOf(exchange);
    boolean isBuild = !reader.receives(exchange);
    List<Endpoint> all =
        lanes(reader, exchange).stream().filter(lane -> !isBuild || lane.lane() == 0).toList();
    if (reader.placement() == Placement.RELAY) {
      return List.of(all.get(indexOf(sender.node()) / span(reader)));
    }
    return switch (plan.exchanges().get(exchange).distribution()) {
      case HASH, RANGE, BROADCAST -> all;
      case ORDERED ->
          List.of(
              inboxes(reader, exchange, all.getFirst().node(), 0)
                  .get(senders(exchange).indexOf(sender)));
      case ANY -> {
        List<Endpoint> local =
            all.stream().filter(lane -> lane.node().equals(sender.node())).toList();
        yield local.isEmpty() ? all : local;
      }
    };
  }

  /// The ends at which a lane reads `exchange`: one, or one for each sender where order matters.
  List<Endpoint> inboxes(Stage reader, int exchange, String node, int lane) {
    int count =
        plan.exchanges().get(exchange).distribution() == Distribution.ORDERED
            ? senders(exchange).size()
            : 1;
    return IntStream.range(lane, lane + count)
        .mapToObj(each -> new Endpoint(query, exchange, node, reader.id(), each))
        .toList();
  }

  private List<Endpoint> senders(int exchange) {
    return plan.writersOf(exchange).stream()
        .flatMap(stage -> lanes(stage, exchange).stream())
        .toList();
  }

  int senderCount(Endpoint receiver) {
    List<Endpoint> senders = senders(receiver.exchange());
    boolean hearsFromAll =
        Set.of(Distribution.HASH, Distribution.RANGE, Distribution.BROADCAST)
            .contains(plan.exchanges().get(receiver.exchange()).distribution());
    return hearsFromAll
        ? senders.size()
        : (int) senders.stream().filter(sender -> receivers(sender).contains(receiver)).count();
  }

  Routing routing(int exchange) {
    Exchange planned = plan.exchanges().get(exchange);
    return switch (planned.distribution()) {
      case ANY, ORDERED -> new Routing.Any();
      case BROADCAST -> new Routing.All();
      case HASH -> new Routing.Hash(planned.keys());
      case RANGE -> new Routing.Range(planned.keys().getFirst());
    };
  }

  /// Whether each node that has a part of this build side has all of it.
  boolean isWholeOnEachNode(int exchange) {
    return plan.exchanges().get(exchange).distribution() == Distribution.BROADCAST
        || lanes(plan.readerOf(exchange), exchange).stream().map(Endpoint::node).distinct().count()
            == 1;
  }

  boolean feedsMixer(Stage stage) {
    int exchange = stage.outputs().getFirst();
    return stage.outputs().size() == 1 && plan.readerOf(exchange).placement().mixes();
  }

  /// The stage whose splits may run again on another shard, if there is one.
  public Optional<Stage> rerunnableStage() {
    return rerunsSplits && shards.size() > 1 ? splitwiseStage() : Optional.empty();
  }

  /// The stage that alone feeds the mixer, if it turns each split, whatever came before it, into
  /// aggregate state.
  public Optional<Stage> splitwiseStage() {
    if (!plan.mergesInMixer()) {
      return Optional.empty();
    }
    List<Stage> feeders =
        plan.stages().stream()
            .filter(stage -> !stage.placement().mixes() && feedsMixer(stage))
            .toList();
    return feeders.stream()
        .findFirst()
        .filter(
            stage ->
                feeders.size() == 1
                    && stage.placement() == Placement.EVERY_SHARD
                    && stage.source().hasSplits())
        .filter(
            stage ->
                stage.steps().subList(0, stage.steps().size() - 1).stream()
                    .allMatch(this::treatsRowsApart));
  }

  private boolean treatsRowsApart(Step step) {
    return switch (step) {
      case Step.Filter _, Step.Project _, Step.Unnest _ -> true;
      case Step.Join join -> !join.kind().emitsBuildRows() && isWholeOnEachNode(join.build());
      case Step.Aggregate _,
          Step.Sort _,
          Step.Window _,
          Step.Limit _,
          Step.Write _,
          Step.Export _ ->
          false;
    };
  }
}
