package dev.freshet.loadtests.fault;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Contest.Round;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/// Runs a workload's queries in seeded order, and every so often does something to a worker at a
/// seeded moment of one. A worker is mended while the next queries run.
public final class Chaos {
  public static final List<String> WORKER_FLAGS = List.of("--threads", "1", "--memory", "1g");

  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Duration FREEZE = Duration.ofSeconds(8);

  private final Cluster cluster;
  private final Contest contest;

  private final Random random;
  private final PrintStream out;
  private final List<String> problems = new ArrayList<>();

  private long worstKillDelayNanos;

  /// `cluster` is a gateway, then workers that were started with [#WORKER_FLAGS].
  public Chaos(Cluster cluster, Contest contest, long seed, PrintStream out) {
    this.cluster = cluster;
    this.contest = contest;

    this.random = new Random(seed);
    this.out = out;
  }

  /// Returns what went wrong: wrong answers, and failures of queries that had sent no final row.
  public List<String> run(List<Query> queries, int count, int queriesPerFault)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    int nodes = cluster.servers().size();
    for (Query query : queries) {
      ask(query);
    }
    try (ScheduledExecutorService saboteur = Executors.newSingleThreadScheduledExecutor()) {
      Future<?> mended = CompletableFuture.completedFuture(null);
      for (int i = 0; i < count; i++) {
        Query query = queries.get(random.nextInt(queries.size()));
        if (i % queriesPerFault != 0) {
          ask(query);
          continue;
        }
        mended.get();
        cluster.awaitNodes(nodes);
        Fault fault = Fault.values()[i / queriesPerFault % Fault.values().length];
        mended =
            askThrough(
                fault, cluster.servers().get(1 + random.nextInt(nodes - 1)), query, saboteur);
      }
      mended.get();
    }
    cluster.awaitNodes(nodes);
    out.printf(
        "%d queries, %d problems. Beyond a run and a rerun, a kill cost at most %d ms.%n",
        count, problems.size(), worstKillDelayNanos / 1_000_000);
    return problems;
  }

  /// Runs a query during a fault, and returns when the worker will be whole again.
  private Future<?> askThrough(
      Fault fault, Server worker, Query query, ScheduledExecutorService saboteur)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    long usualNanos = ask(query);
    Future<?> struck =
        saboteur.schedule(
            () -> strike(fault, worker), random.nextLong(usualNanos), TimeUnit.NANOSECONDS);
    long nanos = ask(query);
    while (!struck.isDone()) { // A stopped worker stays so for some seconds.
      ask(query);
    }
    struck.get();
    long rerunNanos = ask(query);
    out.printf(
        "%-6s Q%-2d took %5d ms; before %4d, after %4d%n",
        fault, query.number(), nanos / 1_000_000, usualNanos / 1_000_000, rerunNanos / 1_000_000);
    if (fault == Fault.KILL) {
      worstKillDelayNanos = Math.max(worstKillDelayNanos, nanos - usualNanos - rerunNanos);
    }
    return fault == Fault.KILL || fault == Fault.DRAIN
        ? saboteur.submit(() -> cluster.replace(worker, WORKER_FLAGS))
        : struck;
  }

  private static Fault strike(Fault fault, Server worker) throws IOException, InterruptedException {
    switch (fault) {
      case KILL -> worker.process().kill();
      case DRAIN -> worker.process().close();
      case PAUSE, FREEZE -> {
        worker.process().signal("STOP");
        Thread.sleep(fault == Fault.PAUSE ? PAUSE : FREEZE);
        worker.process().signal("CONT");
      }
    }
    return fault;
  }

  /// Checks one query, planned one of several ways, and returns how long Freshet took.
  private long ask(Query query) throws IOException, InterruptedException, SQLException {
    ObjectNode settings =
        Client.settings()
            .put("joins", query.number() % 2 == 0 ? "auto" : "shuffle")
            .put("fanIn", 2 + query.number() % 3);
    long start = System.nanoTime();
    try {
      Round round = contest.run(query, settings);
      round.difference().ifPresent(how -> problems.add("Q" + query.number() + " is wrong: " + how));
      return round.freshetNanos();
    } catch (QueryFailure failure) {
      if (!failure.cameAfterRows() || !failure.reason().equals("backendError")) {
        problems.add("Q" + query.number() + " failed: " + failure.getMessage());
      }
      return System.nanoTime() - start;
    }
  }
}
