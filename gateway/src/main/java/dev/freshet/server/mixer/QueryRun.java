package dev.freshet.server.mixer;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.membership.Member;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.task.TaskGroup;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.shard.Order;
import dev.freshet.shard.Report;
import dev.freshet.shard.Topology;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.FlowableEmitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The mixer's side of one query: it prepares and starts the shards, answers their reports, and
/// stops them when the query ends, however it ends.
final class QueryRun {
  private static final int STOP_TIMEOUT_SECONDS = 10;

  private final NodeRuntime node;
  private final Topology topology;
  private final Reporting reporting;
  private final SplitDealer dealer;
  private final TaskGroup tasks;
  private final MixerLane lane;
  private final CompletableFuture<FreshetException> failure = new CompletableFuture<>();
  private final Set<String> unprepared = ConcurrentHashMap.newKeySet();
  private final Map<String, CompletableFuture<List<Report.LaneStats>>> shardStats = new HashMap<>();
  private boolean prepared;
  private @Nullable CompletableFuture<List<StageStats>> stopped;

  QueryRun(
      NodeRuntime node, Topology topology, Map<Integer, List<Split>> splits, Reporting reporting) {
    this.node = node;
    this.topology = topology;
    this.reporting = reporting;
    this.dealer = new SplitDealer(topology, splits, hasPartials());
    this.tasks = node.newTaskGroup(failure::complete);
    this.lane =
        tasks.add(
            new MixerLane(
                tasks, node, topology, new Reporter(reporting, hasPartials(), dealer.total())));
    for (Member shard : topology.shards()) {
      unprepared.add(shard.id());
      shardStats.put(shard.id(), new CompletableFuture<>());
    }
    node.addMixer(topology.query(), this::hear);
  }

  private boolean hasPartials() {
    List<Step> steps = topology.plan().mixerStage().steps();
    return reporting.partials()
        && !steps.isEmpty()
        && steps.getFirst() instanceof Step.Aggregate first
        && first.phase() == Step.Phase.FINAL;
  }

  /// Everything up to the last row. The lane keeps count of demand, so the emitter need not.
  Flowable<QueryEvent> events() {
    return Flowable.create(this::start, BackpressureStrategy.MISSING).doOnRequest(lane::request);
  }

  private synchronized void start(FlowableEmitter<QueryEvent> unserialized) {
    if (stopped != null) {
      return;
    }
    FlowableEmitter<QueryEvent> emitter = unserialized.serialize();
    var _ = failure.thenAccept(emitter::tryOnError);
    lane.emitTo(emitter);
    boolean reports = reporting.progress() || reporting.partials();
    Order prepare =
        new Order.Prepare(topology, reports ? reporting.interval().toNanos() : -1, hasPartials());
    shardStats.keySet().forEach(shard -> order(shard, prepare));
    prepared = true;
    tasks.start();
    // A shard that left before the mixer knew of this query would never answer.
    List<Member> members = node.membership().members();
    topology.shards().stream()
        .filter(shard -> !members.contains(shard))
        .forEach(shard -> lose(shard.id()));
  }

  private void hear(Report report) {
    switch (report) {
      case Report.Prepared(String _, String shard) -> {
        if (unprepared.remove(shard) && unprepared.isEmpty()) {
          shardStats
              .keySet()
              .forEach(
                  each -> order(each, new Order.Start(topology.query(), dealer.firstGrants(each))));
        }
      }
      case Report.LowOnSplits(String _, String shard, int stage) ->
          order(shard, dealer.grant(stage, shard));
      case Report.Progressed(String _, int splits) -> lane.progressed(splits);
      case Report.Failed(String _, Reason reason, String message) ->
          tasks.fail(new FreshetException(reason, message));
      case Report.Stopped(String _, String shard, List<Report.LaneStats> lanes) ->
          requireNonNull(shardStats.get(shard)).complete(lanes);
    }
  }

  private void order(String shard, Order order) {
    node.orders().send(shard, order, _ -> lose(shard));
  }

  /// Fails the query if it runs on `member`, and stops waiting for that member's answers.
  void lose(String member) {
    CompletableFuture<List<Report.LaneStats>> stats = shardStats.get(member);
    if (stats != null && stats.complete(List.of())) {
      tasks.fail(
          new FreshetException(
              Reason.BACKEND_ERROR, "Node " + member + " was lost during the query; run it again"));
    }
  }

  /// Stops the query everywhere. The result comes once every node has freed its memory.
  synchronized CompletableFuture<List<StageStats>> stop() {
    if (stopped == null) {
      tasks.stop();
      shardStats.forEach(
          (shard, stats) -> {
            if (prepared) {
              order(shard, new Order.Stop(topology.query()));
            }
            // Statistics are not worth waiting long for.
            var _ =
                stats.completeOnTimeout(
                    List.of(), prepared ? STOP_TIMEOUT_SECONDS : 0, TimeUnit.SECONDS);
          });
      stopped =
          CompletableFuture.allOf(
                  Stream.concat(Stream.of(tasks.ended()), shardStats.values().stream())
                      .toArray(CompletableFuture<?>[]::new))
              .thenApply(
                  _ -> {
                    node.removeMixer(topology.query());
                    return stageStats();
                  });
    }
    return stopped;
  }

  private List<StageStats> stageStats() {
    List<StageStats> stages = new ArrayList<>();
    for (Stage stage : topology.plan().stages()) {
      StageStats sum =
          new StageStats(
              stage.id(),
              0,
              0,
              stage.placement() == Stage.Placement.MIXER ? lane.rowsOut() : 0,
              0,
              Map.of());
      for (Map.Entry<String, CompletableFuture<List<Report.LaneStats>>> shard :
          shardStats.entrySet()) {
        for (Report.LaneStats each : shard.getValue().resultNow()) {
          sum = each.stage() == stage.id() ? sum.plus(shard.getKey(), each) : sum;
        }
      }
      stages.add(sum);
    }
    return stages;
  }
}
