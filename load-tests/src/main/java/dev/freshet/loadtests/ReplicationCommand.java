package dev.freshet.loadtests;

import dev.freshet.loadtests.replicate.ReplicationSpeed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "replication",
    description = "Measures a backfill from PostgreSQL, and the lag under pgbench.")
final class ReplicationCommand implements Callable<Integer> {
  @Option(names = "--scale", description = "pgbench's scale: 100,000 rows a step.")
  int scale = 100;

  @Option(names = "--rate", description = "Transactions a second.")
  int rate = 1000;

  @Option(names = "--seconds", description = "How long to measure the lag.")
  int seconds = 60;

  @Override
  public Integer call() throws Exception {
    Path folder = Files.createTempDirectory("freshet-replication-");
    try {
      new ReplicationSpeed(scale, rate, seconds, System.out).run(folder);
      return 0;
    } finally {
      Target.delete(folder);
    }
  }
}
