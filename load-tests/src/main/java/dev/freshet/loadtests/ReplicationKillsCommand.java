package dev.freshet.loadtests;

import dev.freshet.loadtests.replicate.Bank;
import dev.freshet.loadtests.replicate.MariaDbServer;
import dev.freshet.loadtests.replicate.PostgresServer;
import dev.freshet.loadtests.replicate.ReplicationKills;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "replication-kills",
    description = "Kills the replicator, Freshet and the source under load, and compares the copy.")
final class ReplicationKillsCommand implements Callable<Integer> {
  @Option(names = "--mariadb", description = "Use MariaDB in place of PostgreSQL.")
  boolean mariaDb;

  @Option(names = "--rounds", description = "How often to kill each of the three.")
  int rounds = 20;

  @Option(names = "--rate", description = "Transactions a second.")
  int rate = 300;

  @Option(names = "--seed", description = "Decides the order of the kills, and the pauses.")
  long seed = 1;

  @Override
  public Integer call() throws Exception {
    Path folder = Files.createTempDirectory("freshet-replication-");
    try {
      if (mariaDb) {
        try (MariaDbServer server = new MariaDbServer(folder.resolve("mariadb"))) {
          run(Bank.in(server, rate), folder);
        }
      } else {
        try (PostgresServer server = new PostgresServer()) {
          run(Bank.in(server, rate), folder);
        }
      }
      return 0;
    } finally {
      Target.delete(folder);
    }
  }

  private void run(Bank bank, Path folder) throws Exception {
    ReplicationKills.Outcome outcome =
        new ReplicationKills(bank, folder.resolve("store"), seed).run(rounds);
    System.out.printf(
        "%d kills; equal sums in all %,d queries; %,d rows equal to the source's%n",
        outcome.kills(), outcome.sumsChecked(), outcome.rowsCompared());
  }
}
