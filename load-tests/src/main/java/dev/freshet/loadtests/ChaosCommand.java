package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.fault.Chaos;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.tpch.Tpch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "chaos",
    description = "Runs TPC-H on three workers while they are killed and frozen.")
final class ChaosCommand implements Callable<Integer> {
  @Option(names = "--store", required = true, description = "The store; it is filled if need be.")
  Path store = Path.of("");

  @Option(names = "--scale", description = "The scale factor.")
  BigDecimal scale = new BigDecimal("0.1");

  @Option(names = "--seed", description = "Decides the queries, the victims and the moments.")
  long seed = 1;

  @Option(names = "--count", description = "Queries to run.")
  int count = 200;

  @Option(names = "--queries-per-fault", description = "How often a worker is struck.")
  int queriesPerFault = 8;

  @Override
  public Integer call() throws Exception {
    Tpch tpch = new Tpch(scale);
    try (Cluster cluster = Cluster.withWorkers(3, store, Chaos.WORKER_FLAGS);
        Contest contest = new Contest(tpch, cluster.gateway(), Checkout.dataFolder(), 1)) {
      contest.load();
      List<String> problems =
          new Chaos(cluster, contest, seed, System.out).run(tpch.queries(), count, queriesPerFault);
      problems.forEach(System.out::println);
      return problems.isEmpty() ? 0 : 1;
    }
  }
}
