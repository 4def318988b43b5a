package dev.freshet.loadtests;

import dev.freshet.loadtests.fuzz.Fuzzer;
import dev.freshet.loadtests.fuzz.Fuzzer.Outcome;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fuzz", description = "Compares seeded random queries' answers with DuckDB's.")
final class FuzzCommand implements Callable<Integer> {
  @Mixin Target target = new Target();

  @Option(names = "--seed", description = "The first query's seed.")
  long seed;

  @Option(names = "--count", description = "How many seeds to run.")
  int count = 1000;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    return target.run(
        freshet -> {
          Outcome outcome = Fuzzer.run(freshet, seed, count, System.out::println);
          System.out.printf(
              "%d queries, %d with rows, %d that DuckDB could not check, %d failed.%n",
              count, outcome.withRows(), outcome.unchecked(), outcome.failed());
          return outcome.failed() == 0;
        });
  }
}
