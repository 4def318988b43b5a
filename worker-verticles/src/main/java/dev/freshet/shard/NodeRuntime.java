package dev.freshet.shard;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.cluster.exchange.Channel;
import dev.freshet.cluster.exchange.Exchanges;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.task.ComputePool;
import dev.freshet.engine.task.TaskGroup;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/// What the queries on one node share: threads, memory, segments, and the lines to other nodes.
public final class NodeRuntime {
  private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(25);
  private static final long DRAIN_POLL_MILLIS = 100;

  private final Membership membership;
  private final Segments segments;
  private final MemoryPool memory;
  private final SpillSpace spill;
  private final Exchanges exchanges;
  private final ComputePool pool;
  private final Channel<Order> orders;
  private final Channel<Report> reports;
  private final ScanCounters counters = new ScanCounters(new LongAdder(), new LongAdder());

  /// For each query, how many of this node's roles, mixer and shard, are at work on it.
  private final Map<String, Integer> running = new ConcurrentHashMap<>();

  /// A query's mixer and shard share a pool, for as long as either refers to it. The caller does
  /// the cache's upkeep, which costs less than waking a thread for it.
  private final Cache<String, MemoryPool> queryPools =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  private final Map<String, Consumer<Report>> mixers = new ConcurrentHashMap<>();

  private NodeRuntime(
      Membership membership,
      Segments segments,
      MemoryPool memory,
      SpillSpace spill,
      Exchanges exchanges) {
    this.membership = membership;
    this.segments = segments;
    this.memory = memory;
    this.spill = spill;
    this.exchanges = exchanges;
    this.pool = new ComputePool(membership.self().threads());
    this.orders = new Channel<>(membership, "orders", Order.class, new ControlWire<>(Order.class));
    this.reports =
        new Channel<>(membership, "reports", Report.class, new ControlWire<>(Report.class));
  }

  /// Starts listening, deploys the shard if the node's role has one, and announces the node.
  public static Future<NodeRuntime> start(
      Membership membership, Segments segments, long queryMemoryBytes, SpillSpace spill) {
    Vertx vertx = membership.vertx();
    MemoryPool memory = new MemoryPool(queryMemoryBytes);
    Promise<NodeRuntime> listening = Promise.promise();
    // A verticle, so that the listeners have an event loop that is theirs whoever calls this.
    return vertx
        .deployVerticle(
            _ ->
                Exchanges.start(membership)
                    .map(
                        exchanges ->
                            new NodeRuntime(membership, segments, memory, spill, exchanges))
                    .compose(node -> node.reports.listenOnAnyThread(node::route).map(node))
                    .onComplete(listening))
        .compose(_ -> listening.future())
        .compose(node -> node.deployShard().compose(_ -> membership.announce()).map(node));
  }

  private Future<?> deployShard() {
    return membership.self().role().runsShard()
        ? membership
            .vertx()
            .deployVerticle(
                new ShardVerticle(this),
                new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER))
        : Future.succeededFuture();
  }

  private void route(Report report) {
    Consumer<Report> mixer = mixers.get(report.query());
    if (mixer != null) {
      mixer.accept(report);
    } else if (report instanceof Report.StillRunning(String query, String node)) {
      orders.send(node, new Order.Stop(query), _ -> {}); // If this one is lost, it will ask again.
    }
  }

  /// Hands a query's reports to `mixer`, on any thread, until [#removeMixer].
  public void addMixer(String query, Consumer<Report> mixer) {
    mixers.put(query, mixer);
    enter(query);
  }

  public void removeMixer(String query) {
    mixers.remove(query);
    leave(query);
  }

  void enter(String query) {
    running.merge(query, 1, Integer::sum);
  }

  void leave(String query) {
    running.computeIfPresent(query, (_, roles) -> roles == 1 ? null : roles - 1);
  }

  public TaskGroup newTaskGroup(Consumer<FreshetException> onFailure) {
    return new TaskGroup(pool, onFailure);
  }

  public QueryResources resourcesFor(Topology topology) {
    Settings settings = topology.plan().settings();
    return new QueryResources(
        topology,
        membership.self().id(),
        queryPools.get(topology.query(), _ -> memory.forQuery(settings.memoryBytes())),
        spill.forQuery(settings.alwaysSpill()),
        segments,
        exchanges);
  }

  public Segments segments() {
    return segments;
  }

  public Membership membership() {
    return membership;
  }

  public Channel<Order> orders() {
    return orders;
  }

  Channel<Report> reports() {
    return reports;
  }

  ScanCounters counters() {
    return counters;
  }

  public long queryMemoryBytes() {
    return memory.limitBytes();
  }

  public long chargedBytes() {
    return memory.chargedBytes();
  }

  public int runningQueries() {
    return running.size();
  }

  public long splitsScanned() {
    return counters.splits().sum();
  }

  public long rowsScanned() {
    return counters.rows().sum();
  }

  /// Takes no new work from other nodes, and completes once the queries under way have ended, or
  /// have had long enough. Those that are left then run again elsewhere.
  public Future<Void> drain() {
    long deadline = System.nanoTime() + DRAIN_PATIENCE.toNanos();
    return membership
        .withdraw()
        .timeout(DRAIN_PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .transform(_ -> untilIdle(deadline));
  }

  /// The first pause also lets in a query that was on its way.
  private Future<Void> untilIdle(long deadlineNanos) {
    return membership
        .vertx()
        .timer(DRAIN_POLL_MILLIS)
        .compose(
            _ ->
                running.isEmpty() || System.nanoTime() - deadlineNanos > 0
                    ? Future.succeededFuture()
                    : untilIdle(deadlineNanos));
  }

  /// Stops the shard's queries, and leaves the cluster.
  public Future<Void> close() {
    return membership.close().andThen(_ -> pool.close());
  }
}
