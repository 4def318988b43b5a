package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Timing;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.ToLongFunction;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "startup",
    description = "Times a node from its launch to its first answer, and one `freshet query`.")
final class StartupCommand implements Callable<Integer> {
  private static final int ROWS = 100_000;

  @Option(names = "--store", required = true, description = "The store; it gets a small table.")
  Path store = Path.of("");

  @Option(names = "--runs", description = "Timed launches.")
  int runs = 7;

  private record Nanos(long ready, long answered, long client) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Server server = Server.serve(store, List.of())) {
      server
          .client()
          .query(
              "CREATE SCHEMA IF NOT EXISTS startup; CREATE OR REPLACE TABLE startup.numbers AS"
                  + " SELECT n FROM UNNEST(GENERATE_ARRAY(1, %d)) AS n".formatted(ROWS));
    }
    List<Nanos> launches = new ArrayList<>();
    while (launches.size() < runs) {
      launches.add(launch());
    }
    print("Launch to ready", launches, Nanos::ready);
    print("Launch to first answer", launches, Nanos::answered);
    print("freshet query 'SELECT 1'", launches, Nanos::client);
    return 0;
  }

  private Nanos launch() throws IOException, InterruptedException {
    long launched = System.nanoTime();
    try (Server server = Server.serve(store, List.of())) {
      long ready = System.nanoTime();
      long sum =
          server
              .client()
              .query("SELECT SUM(n) FROM startup.numbers WHERE MOD(n, 2) = 1")
              .onlyLong();
      long answered = System.nanoTime();
      String url = server.client().address().toString();
      try (Command query = Command.start(List.of("query", "--url", url, "SELECT 1"))) {
        query.awaitSuccess();
        long returned = System.nanoTime();
        if (sum != (long) ROWS * ROWS / 4 || !query.output().endsWith(" 1\n")) {
          throw new IllegalStateException("A wrong answer: " + sum + ", " + query.output());
        }
        return new Nanos(ready - launched, answered - launched, returned - answered);
      }
    }
  }

  private static void print(String what, List<Nanos> launches, ToLongFunction<Nanos> figure) {
    System.out.printf(
        Locale.ROOT,
        "%-26s median %4.0f ms, slowest %4.0f ms%n",
        what,
        Timing.medianMillis(launches, figure),
        launches.stream().mapToLong(figure).max().orElseThrow() / 1e6);
  }
}
