package dev.freshet.server.mixer;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.membership.Member;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.task.TaskGroup;
import dev.freshet.shard.DeltaFeed;
import dev.freshet.shard.LaneStats;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.shard.Order;
import dev.freshet.shard.Report;
import dev.freshet.shard.Topology;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.FlowableEmitter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One attempt at a query, from the mixer's side: it prepares and starts the shards, answers their
/// reports, and stops them when the attempt ends, however it ends.
final class QueryRun {
  /// A shard's statistics are not worth keeping a finished query waiting for longer.
  private static final Duration STOP_PATIENCE = Duration.ofMillis(500);

  private final NodeRuntime node;
  private final Topology topology;
  private final Reporting reporting;
  private final Map<Integer, SplitDealer> dealers = new HashMap<>();
  private final @Nullable SplitLedger ledger;
  private final Evidence evidence;
  private final TaskGroup tasks;
  private final MixerLane lane;
  private final CompletableFuture<FreshetException> failure = new CompletableFuture<>();
  private final Set<String> unprepared = ConcurrentHashMap.newKeySet();
  private final Set<String> lost = ConcurrentHashMap.newKeySet();
  private final Map<String, CompletableFuture<List<LaneStats>>> shardStats = new HashMap<>();
  private boolean started;
  private long stragglerTimer = -1;
  private @Nullable CompletableFuture<List<StageStats>> stopped;

  QueryRun(
      NodeRuntime node, Topology topology, Map<Integer, List<Split>> planned, Reporting reporting) {
    this.node = node;
    this.topology = topology;
    this.reporting = reporting;
    this.evidence = new Evidence(topology, planned, reporting, node.segments());
    for (Stage stage : topology.plan().stages()) {
      if (stage.source().hasSplits()) {
        dealers.put(stage.id(), new SplitDealer(topology, stage, evidence.splits(stage)));
      }
    }
    for (Member shard : topology.shards()) {
      unprepared.add(shard.id());
      shardStats.put(shard.id(), new CompletableFuture<>());
    }
    this.ledger =
        topology
            .rerunnableStage()
            .map(stage -> new SplitLedger(dealer(stage.id()), this::order, System::nanoTime))
            .orElse(null);
    this.tasks = node.newTaskGroup(failure::complete);
    Reporter reporter =
        new Reporter(
            reporting,
            evidence.hasPartials(),
            dealers.values().stream().mapToInt(SplitDealer::total).sum());
    this.lane =
        tasks.add(
            new MixerLane(
                tasks,
                node.resourcesFor(topology),
                ledger == null ? DeltaFeed.Ledger.OPEN : ledger,
                reporter,
                evidence));
    node.addMixer(topology.query(), this::hear);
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
    started = true;
    if (ledger != null) {
      stragglerTimer =
          node.membership()
              .vertx()
              .setPeriodic(SplitLedger.PATIENCE.toMillis() / 4, _ -> rerunStragglers());
    }
    boolean reports = reporting.progress() || reporting.partials() || evidence.isKept();
    Order prepare =
        new Order.Prepare(
            topology,
            reports ? reporting.interval().toNanos() : -1,
            evidence.hasPartials() || evidence.isKept() || ledger != null);
    shardStats.keySet().forEach(shard -> order(shard, prepare));
    tasks.start();
    // A shard that left before the mixer knew of this query would never answer.
    List<Member> members = node.membership().members();
    topology.shards().stream()
        .filter(shard -> !members.contains(shard))
        .forEach(shard -> lose(shard.id()));
  }

  private void rerunStragglers() {
    requireNonNull(ledger).rerunStragglers();
  }

  private void hear(Report report) {
    switch (report) {
      case Report.Prepared(String _, String shard) -> {
        if (unprepared.remove(shard) && unprepared.isEmpty()) {
          shardStats.keySet().forEach(this::startShard);
        }
      }
      case Report.LowOnSplits(String _, String shard, int stage) ->
          nextGrant(stage, shard).ifPresent(grant -> order(shard, grant));
      case Report.Progressed(String _, int splits) -> lane.progressed(splits);
      case Report.Built join -> evidence.joined(join);
      case Report.StillRunning _ -> {}
      case Report.Failed(String _, Reason reason, String message) ->
          failUnlessMerged(reason, message);
      case Report.Stopped(String _, String shard, List<LaneStats> lanes) ->
          requireNonNull(shardStats.get(shard)).complete(lanes);
    }
  }

  private void startShard(String shard) {
    List<Order.Grant> grants =
        topology.plan().stages().stream()
            .filter(stage -> stage.source().hasSplits() && topology.laneCount(stage, shard) > 0)
            .flatMap(stage -> nextGrant(stage.id(), shard).stream())
            .toList();
    order(shard, new Order.Start(topology.query(), grants));
  }

  private Optional<Order.Grant> nextGrant(int stage, String shard) {
    if (lost.contains(shard)) {
      return Optional.empty();
    }
    boolean rerunnable = topology.rerunnableStage().filter(each -> each.id() == stage).isPresent();
    return rerunnable ? requireNonNull(ledger).next(shard) : Optional.of(dealer(stage).next(shard));
  }

  private SplitDealer dealer(int stage) {
    return requireNonNull(dealers.get(stage));
  }

  /// A failure to send may be known at once, under the ledger's lock, so it is dealt with later.
  private void order(String shard, Order order) {
    node.orders().send(shard, order, _ -> node.membership().vertx().runOnContext(_ -> lose(shard)));
  }

  /// Goes on without `member` if all that it held was splits that can run again, and otherwise
  /// fails this attempt.
  void lose(String member) {
    CompletableFuture<List<LaneStats>> stats = shardStats.get(member);
    if (stats == null || !lost.add(member)) {
      return;
    }
    stats.complete(List.of());
    boolean heldOnlySplits = topology.plan().stages().size() == 2 && unprepared.isEmpty();
    if (ledger != null && heldOnlySplits && lost.size() < shardStats.size()) {
      ledger.lose(member);
    } else {
      failUnlessMerged(Reason.NODE_LOST, "Node " + member + " was lost during the query");
    }
  }

  /// Once every split is merged, nothing that happens on a shard can change the answer.
  private void failUnlessMerged(Reason reason, String message) {
    if (ledger == null || !ledger.isComplete()) {
      tasks.fail(new FreshetException(reason, message));
    }
  }

  /// Stops the attempt everywhere. The result comes once every node has freed its memory.
  synchronized CompletableFuture<List<StageStats>> stop() {
    if (stopped == null) {
      tasks.stop();
      node.membership().vertx().cancelTimer(stragglerTimer);
      shardStats.forEach(
          (shard, stats) -> {
            if (started) {
              order(shard, new Order.Stop(topology.query()));
            }
            var _ =
                stats.completeOnTimeout(List.of(), STOP_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
          });
      CompletableFuture<?>[] ends =
          Stream.concat(Stream.of(tasks.ended()), shardStats.values().stream())
              .toArray(CompletableFuture<?>[]::new);
      stopped =
          CompletableFuture.allOf(ends)
              .thenApply(
                  _ -> {
                    node.removeMixer(topology.query());
                    return topology.plan().stages().stream().map(this::statsOf).toList();
                  });
    }
    return stopped;
  }

  private StageStats statsOf(Stage stage) {
    Map<String, List<LaneStats>> lanes = new HashMap<>();
    if (stage.placement() == Stage.Placement.MIXER) {
      lanes.put(topology.mixer(), List.of(lane.stats()));
    } else {
      shardStats.forEach(
          (shard, stats) ->
              lanes.put(
                  shard,
                  stats.resultNow().stream().filter(each -> each.stage() == stage.id()).toList()));
      lanes.values().removeIf(List::isEmpty);
    }
    return StageStats.of(stage.id(), lanes);
  }
}
