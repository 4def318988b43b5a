package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Timing;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.oracle.Answers;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.tpch.Tpch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "scaling",
    description = "Times a TPC-H query on one worker and on two, each pinned to a core.")
final class ScalingCommand implements Callable<Integer> {
  private static final List<String> ONE_THREAD = List.of("--threads", "1");

  @Option(names = "--store", required = true, description = "The store; it is filled if need be.")
  Path store = Path.of("");

  @Option(names = "--scale", description = "The scale factor.")
  BigDecimal scale = BigDecimal.TEN;

  @Option(names = "--query", description = "The query's number.")
  int number = 1;

  @Option(names = "--warmups", description = "Untimed runs on each cluster.")
  int warmups = 20;

  @Option(names = "--runs", description = "Timed runs on each.")
  int runs = 15;

  @Override
  public Integer call() throws Exception {
    Tpch tpch = new Tpch(scale);
    Query query = tpch.queries().get(number - 1);
    double[] millis = new double[2];
    for (int workers = 1; workers <= millis.length; workers++) {
      try (Cluster cluster = Cluster.withWorkers(workers, store, ONE_THREAD);
          Contest contest = new Contest(tpch, cluster.gateway(), Checkout.dataFolder(), 2)) {
        contest.load();
        List<List<@Nullable Object>> answer = contest.duckDb().query(query.sql());
        for (int core = 0; core < workers; core++) {
          cluster.servers().get(1 + core).process().pinTo(core);
        }
        List<Long> nanos = new ArrayList<>();
        while (nanos.size() < warmups + runs) {
          long start = System.nanoTime();
          Result result =
              cluster.gateway().query(Client.message(query.sql()).put("dataset", tpch.name()));
          nanos.add(System.nanoTime() - start);
          Optional<String> difference = Answers.differenceInOrder(result.rows(), answer);
          if (difference.isPresent()) {
            System.out.println("The answer is wrong: " + difference.get());
            return 1;
          }
        }
        millis[workers - 1] =
            Timing.medianMillis(nanos.subList(warmups, nanos.size()), each -> each);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "Q%d, median of %d: %.1f ms on one worker, %.1f ms on two, %.2fx as fast%n",
        number,
        runs,
        millis[0],
        millis[1],
        millis[0] / millis[1]);
    return 0;
  }
}
