package dev.freshet.loadtests.changes;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Strikes servers while a [Ledger] is sent to them. Each method gives the first thing that was
/// wrong afterwards, and throws if a server refused a request.
public record Crashes(long seed, PrintStream out) {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int MOST_REQUESTS = 24;
  private static final int LATEST_KILL_MILLIS = 300;
  private static final List<String> FLAGS = List.of("--memory", "1G");
  private static final List<String> LAYOUTS =
      List.of(
          "PARTITION BY day",
          "PARTITION BY DATE_TRUNC(day, MONTH)",
          "PARTITION BY RANGE_BUCKET(id, GENERATE_ARRAY(0, 100000, 5000))");

  /// Sends SIGKILL to a lone server, while it also re-partitions and compacts the table.
  public Optional<String> killServer(Path store, int kills)
      throws IOException, InterruptedException {
    var random = new SplittableRandom(seed);
    var ledger = new Ledger(seed);
    for (int kill = 0; ; kill++) {
      try (Server server = Server.serve(store, FLAGS)) {
        Client freshet = server.client();
        if (kill == 0) {
          ledger.create(freshet);
        }
        Optional<String> problem = ledger.resume(freshet);
        problem = problem.isPresent() ? problem : ledger.check(freshet);
        report("kill " + kill, ledger, problem);
        if (problem.isPresent() || kill == kills) {
          return problem;
        }
        var answers = new Semaphore(0);
        FutureTask<Void> sending = repeat(() -> send(ledger, freshet, answers));
        SplittableRandom layouts = random.split();
        FutureTask<Void> rewriting = repeat(() -> rewrite(freshet, layouts));
        // After no request, the kill comes while the index is built.
        await(answers, Math.max(0, random.nextInt(-3, MOST_REQUESTS)), sending);
        Thread.sleep(random.nextInt(LATEST_KILL_MILLIS));
        requireRunning(sending);
        requireRunning(rewriting);
        server.process().kill();
        failure(sending);
        failure(rewriting);
      }
    }
  }

  /// Kills the dataset's owner, and next time freezes it until another has taken over. The sender
  /// must never see an error.
  public Optional<String> loseOwner(Path store, int faults)
      throws IOException, InterruptedException {
    var ledger = new Ledger(seed);
    try (Cluster cluster = Cluster.withWorkers(2, store, FLAGS)) {
      Client gateway = cluster.gateway();
      ledger.create(gateway);
      Optional<String> problem = ledger.resume(gateway);
      for (int fault = 1; fault <= faults && problem.isEmpty(); fault++) {
        cluster.awaitNodes(3);
        Server owner = findOwner(cluster, ledger);
        var answers = new Semaphore(0);
        var enough = new Semaphore(0);
        FutureTask<Void> sending =
            repeat(() -> send(ledger, gateway, answers) && !enough.tryAcquire());
        await(answers, 3, sending);
        boolean kills = fault % 2 == 1;
        owner.process().signal(kills ? "KILL" : "STOP");
        answers.drainPermits();
        await(answers, 5, sending);
        if (!kills) {
          // It wakes with a request in hand that others have followed since.
          owner.process().signal("CONT");
          cluster.awaitNodes(3);
          answers.drainPermits();
          await(answers, 3, sending);
        }
        enough.release();
        Optional<Throwable> failure = failure(sending);
        if (failure.isPresent()) {
          throw new IOException("A request failed", failure.get());
        }
        problem = ledger.check(gateway);
        report((kills ? "killed" : "frozen") + " owner " + fault, ledger, problem);
        if (kills && fault < faults) {
          cluster.replace(owner, FLAGS);
        }
      }
      return problem;
    }
  }

  private static Server findOwner(Cluster cluster, Ledger ledger)
      throws IOException, InterruptedException {
    String committed = "freshet_changes_rows_total";
    Server first = cluster.servers().get(1);
    long before = first.client().metric(committed);
    ledger.sendNext(cluster.gateway());
    return first.client().metric(committed) > before ? first : cluster.servers().get(2);
  }

  private static boolean send(Ledger ledger, Client freshet, Semaphore answers)
      throws IOException, InterruptedException {
    ledger.sendNext(freshet);
    answers.release();
    return true;
  }

  private static boolean rewrite(Client freshet, SplittableRandom random)
      throws IOException, InterruptedException {
    String layout = LAYOUTS.get(random.nextInt(LAYOUTS.size()));
    freshet.query("ALTER TABLE bank.accounts SET " + layout + "; OPTIMIZE TABLE bank.accounts");
    return true;
  }

  private void report(String event, Ledger ledger, Optional<String> problem) {
    out.printf(
        "After %s and %d requests: %s%n",
        event, ledger.acknowledged(), problem.orElse("every row is right"));
  }

  /// Runs a step on a thread of its own until it fails or gives false.
  private static FutureTask<Void> repeat(Callable<Boolean> step) {
    var task =
        new FutureTask<Void>(
            () -> {
              for (boolean more = true; more; ) {
                more = step.call();
              }
              return null;
            });
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private static void await(Semaphore answers, int count, FutureTask<Void> sending)
      throws IOException, InterruptedException {
    for (long left = PATIENCE.toSeconds();
        !answers.tryAcquire(count, 1, TimeUnit.SECONDS);
        left--) {
      requireRunning(sending);
      if (left == 0) {
        throw new IOException("No change was acknowledged for " + PATIENCE);
      }
    }
  }

  private static void requireRunning(FutureTask<Void> task)
      throws IOException, InterruptedException {
    if (task.isDone()) {
      throw new IOException("A request failed", failure(task).orElse(null));
    }
  }

  /// Waits for a task to end.
  private static Optional<Throwable> failure(FutureTask<Void> task) throws InterruptedException {
    try {
      task.get();
      return Optional.empty();
    } catch (ExecutionException failed) {
      return Optional.of(failed);
    }
  }
}
