package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Benchmark;
import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.process.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// What the commands that time a [Workload] have in common.
abstract class BenchmarkCommand implements Callable<Integer> {
  @Mixin Target target = new Target();

  @Option(names = "--data", description = "Where generated data is kept between runs.")
  Path data = Checkout.dataFolder();

  @Option(names = "--queries", split = ",", description = "Run only these, by number.")
  List<Integer> numbers = new ArrayList<>();

  @Option(names = "--warmups", description = "Untimed passes over the queries.")
  int warmups = 20;

  @Option(
      names = "--warmup-millis",
      description = "For how long, at least, each of those passes repeats a query.")
  int warmUpMillis;

  @Option(names = "--runs", description = "Timed runs of each query.")
  int runs = 7;

  abstract Workload workload();

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Workload workload = workload();
    List<Query> queries =
        workload.queries().stream()
            .filter(query -> numbers.isEmpty() || numbers.contains(query.number()))
            .toList();
    if (queries.size() < numbers.size()) {
      System.err.println(workload.name() + " does not have each of the queries " + numbers);
      return ExitCode.USAGE;
    }
    return target.run(
        freshet -> {
          try (Contest contest = new Contest(workload, freshet, data, target.threads)) {
            System.err.printf("Loading %s at %s%n", workload.name(), freshet.address());
            contest.load();
            System.out.printf(
                "%s; nodes: %d; threads: %d; warm-ups: %d; median of %d%n%n",
                workload.name(), freshet.nodeCount(), target.threads, warmups, runs);
            return new Benchmark(
                    contest, warmups, Duration.ofMillis(warmUpMillis), runs, System.out)
                .run(queries);
          }
        });
  }
}
