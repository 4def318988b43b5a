package dev.freshet.shard;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.task.TaskGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// One query on one shard: its lanes, the build sides and splits that they share, and its line to
/// the mixer.
final class ShardQuery {
  private final NodeRuntime node;
  private final Order.Prepare order;
  private final Topology topology;
  private final String self;
  private final TaskGroup tasks;
  private final QueryResources resources;
  private final Map<Integer, JoinBuild> builds = new HashMap<>();
  private final Map<Integer, SplitQueue> splitQueues = new HashMap<>();
  private final Queue<LaneStats> stats = new ConcurrentLinkedQueue<>();

  ShardQuery(NodeRuntime node, Order.Prepare order) {
    this.node = node;
    this.order = order;
    this.topology = order.topology();
    this.resources = node.resourcesFor(topology);
    this.self = node.membership().self().id();
    this.tasks =
        node.newTaskGroup(
            failure ->
                report(new Report.Failed(order.query(), failure.reason(), failure.getMessage())));
  }

  /// Makes the tasks, which wait for [#start].
  void prepare() {
    List<Stage> stages =
        topology.plan().stages().stream()
            .filter(stage -> stage.placement() != Stage.Placement.MIXER && laneCount(stage) > 0)
            .toList();
    for (Stage stage : stages) {
      stage
          .joins()
          .forEach(
              join ->
                  builds.put(
                      join.build(),
                      tasks.add(new JoinBuild(this, stage, join, filteredKeys(join.build())))));
    }
    for (Stage stage : stages) {
      for (int lane = 0; lane < laneCount(stage); lane++) {
        tasks.add(new Lane(this, stage, lane));
      }
    }
  }

  void start(List<Order.Grant> grants) {
    grants.forEach(this::grant);
    tasks.start();
  }

  void grant(Order.Grant grant) {
    requireNonNull(splitQueues.get(grant.stage())).add(grant);
  }

  /// Ends every task. The result comes once all their memory is free.
  CompletableFuture<Report.Stopped> stop() {
    tasks.stop();
    return tasks
        .ended()
        .thenApply(
            _ -> {
              builds.values().forEach(JoinBuild::discard);
              return new Report.Stopped(id(), self, List.copyOf(stats));
            });
  }

  /// The build sides that a stage waits for: those of its joins, and of its scan's join filters.
  Map<Integer, JoinBuild> buildsFor(Stage stage) {
    return Stream.concat(
            stage.joins().stream().map(Step.Join::build),
            joinFilters(stage).map(Source.JoinFilter::exchange))
        .distinct()
        .filter(builds::containsKey)
        .collect(
            Collectors.toMap(
                exchange -> exchange, exchange -> requireNonNull(builds.get(exchange))));
  }

  private Set<Integer> filteredKeys(int exchange) {
    return topology.plan().stages().stream()
        .flatMap(this::joinFilters)
        .filter(filter -> filter.exchange() == exchange)
        .map(Source.JoinFilter::key)
        .collect(Collectors.toSet());
  }

  private Stream<Source.JoinFilter> joinFilters(Stage stage) {
    return stage.source() instanceof Source.Scan scan
        ? scan.joinFilters().stream()
            .filter(filter -> topology.isWholeOnEachNode(filter.exchange()))
        : Stream.empty();
  }

  SplitQueue splitQueue(Stage stage) {
    return splitQueues.computeIfAbsent(
        stage.id(),
        _ ->
            new SplitQueue(
                laneCount(stage), () -> report(new Report.LowOnSplits(id(), self, stage.id()))));
  }

  void report(Report report) {
    node.reports().send(topology.mixer(), report, tasks::fail);
  }

  void record(LaneStats lane) {
    stats.add(lane);
  }

  int laneCount(Stage stage) {
    return topology.laneCount(stage, self);
  }

  Topology topology() {
    return topology;
  }

  boolean sendsDeltas() {
    return order.deltas();
  }

  long reportNanos() {
    return order.reportNanos();
  }

  String id() {
    return topology.query();
  }

  QueryResources resources() {
    return resources;
  }

  ScanCounters counters() {
    return node.counters();
  }

  TaskGroup tasks() {
    return tasks;
  }
}
