package dev.freshet.loadtests.replicate;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/// Kills the replicator, Freshet and the source in a seeded order while transactions flow. Every
/// query after the backfill must see equal sums, and the copy must end equal to the source.
public final class ReplicationKills {
  private enum Victim {
    REPLICATOR,
    FRESHET,
    SOURCE
  }

  /// What was done and checked.
  public record Outcome(int kills, int sumsChecked, int rowsCompared) {}

  private final Bank bank;
  private final Path store;
  private final Random random;
  private final int port = Cluster.freePort();
  private int sumsChecked;

  public ReplicationKills(Bank bank, Path store, long seed) throws IOException {
    this.bank = bank;
    this.store = store;
    random = new Random(seed);
  }

  /// Kills each of the three once a round.
  public Outcome run(int rounds) throws Exception {
    Server freshet = serve();
    Command load = bank.load().call();
    Command replicator = replica(freshet).start();
    try {
      replica(freshet).awaitStreaming(replicator);
      List<Victim> victims = new ArrayList<>(List.of(Victim.values()));
      for (int round = 0; round < rounds; round++) {
        Collections.shuffle(victims, random);
        for (Victim victim : victims) {
          watch(replica(freshet), replicator);
          switch (victim) {
            case REPLICATOR -> {
              replicator.kill();
              replicator = replica(freshet).start();
            }
            case FRESHET -> {
              freshet.process().kill();
              freshet.close();
              freshet = serve();
            }
            case SOURCE -> {
              bank.server().crashAndRestart();
              load.close();
              load = bank.load().call();
            }
          }
        }
      }
      watch(replica(freshet), replicator);
      load.kill();
      return new Outcome(
          rounds * victims.size(), sumsChecked, compare(replica(freshet), replicator));
    } finally {
      load.close();
      replicator.close();
      freshet.close();
    }
  }

  /// Always on one port, where the replicator finds it again.
  private Server serve() throws IOException, InterruptedException {
    Command process =
        Command.start(
            List.of("serve", "--store", store.toString(), "--port", Integer.toString(port)));
    Server server = new Server(process, new Client(URI.create("http://127.0.0.1:" + port)));
    SourceServer.await(() -> server.client().query("SELECT 1"), process);
    return server;
  }

  private Replica replica(Server freshet) {
    return new Replica(freshet.client(), bank.server().url(bank.database()), "bank");
  }

  /// Checks the sums until new transactions have arrived a few times.
  private void watch(Replica replica, Command replicator) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    Set<String> seen = new HashSet<>();
    for (int wanted = 3 + random.nextInt(4);
        seen.size() < wanted;
        Thread.sleep(random.nextInt(100))) {
      String sums = replica.rows(Bank.SUMS).getFirst();
      sumsChecked++;
      if (Stream.of(sums.split("\t", -1)).distinct().count() != 1) {
        throw new IllegalStateException("A query saw part of a transaction: " + sums);
      }
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("No changes arrive: " + replicator.output());
      }
      seen.add(sums);
    }
  }

  private int compare(Replica replica, Command replicator)
      throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    String count = "SELECT COUNT(*) FROM pgbench_history";
    while (!replica.rows(count).equals(bank.server().sql(bank.database(), count))) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("The copy never caught up: " + replicator.output());
      }
      Thread.sleep(200);
    }
    int compared = 0;
    for (String contents : Bank.CONTENTS) {
      List<String> rows = bank.server().sql(bank.database(), contents);
      if (!replica.rows(contents).equals(rows)) {
        throw new IllegalStateException("The copy differs in " + contents);
      }
      compared += rows.size();
    }
    return compared;
  }
}
