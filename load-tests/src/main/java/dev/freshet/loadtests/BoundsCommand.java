package dev.freshet.loadtests;

import dev.freshet.loadtests.estimate.Coverage;
import dev.freshet.loadtests.estimate.Readings;
import dev.freshet.loadtests.estimate.Trial;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bounds", description = "Counts how often estimates' bounds hold the exact answer.")
final class BoundsCommand implements Callable<Integer> {
  @Mixin Target target = new Target();

  @Option(names = "--rows", description = "The table's size.")
  int rows = 10_000_000;

  @Option(names = "--runs", description = "Seeded runs of each query.")
  int runs = 200;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    return target.run(
        freshet -> {
          Readings.load(freshet, rows);
          System.out.println(
              "| Values | Query | Aggregate | Held | Bounds by 20% | Width | Passes |");
          boolean passes = true;
          for (Trial trial : Trial.all()) {
            for (Map.Entry<String, Coverage> each : trial.run(freshet, runs).entrySet()) {
              Coverage coverage = each.getValue();
              System.out.printf(
                  "| %s | %s | %s | %s | %s |%n",
                  trial.column(),
                  trial.shape(),
                  each.getKey(),
                  coverage,
                  coverage.passes() ? "yes" : "NO");
              passes &= coverage.passes();
            }
          }
          return passes;
        });
  }
}
