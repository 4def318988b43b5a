package dev.freshet.loadtests;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Timing;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.client.Stream;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.tpch.Tpch;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "partials",
    description = "Times the first good estimate of TPC-H Q1, and what partials cost.")
final class PartialsCommand implements Callable<Integer> {
  private static final double CLOSE = 0.02;
  private static final int KEYS = 2;

  @Mixin Target target = new Target();

  @Option(names = "--scale", description = "The scale factor.")
  BigDecimal scale = BigDecimal.TEN;

  @Option(names = "--runs", description = "Untimed rounds, and then as many timed.")
  int runs = 11;

  private record Round(long duckDb, long withPartials, long without, long toEstimate) {}

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Tpch tpch = new Tpch(scale);
    Query query = tpch.queries().getFirst();
    return target.run(
        freshet -> {
          List<Round> rounds = new ArrayList<>();
          try (Contest contest =
              new Contest(tpch, freshet, Checkout.dataFolder(), target.threads)) {
            contest.load(table -> table.name().equals("lineitem"));
            while (rounds.size() < 2 * runs) {
              Contest.Round checked = contest.run(query);
              if (checked.difference().isPresent()) {
                System.out.println("The answer is wrong: " + checked.difference().get());
                return false;
              }
              ObjectNode message = Client.message(query.sql()).put("dataset", tpch.name());
              rounds.add(
                  new Round(
                      checked.duckDbNanos(),
                      nanosToAnswer(freshet, message),
                      nanosToAnswer(freshet, message.deepCopy().put("partials", false)),
                      nanosToEstimate(
                          freshet, message.put("partialIntervalMs", 0), checked.result())));
            }
          }
          print(rounds.subList(runs, 2 * runs));
          return true;
        });
  }

  private static long nanosToAnswer(Client freshet, ObjectNode message)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    freshet.query(message);
    return System.nanoTime() - start;
  }

  /// Until every aggregate of every group has an estimate close to its answer, or the query ends.
  private static long nanosToEstimate(Client freshet, ObjectNode message, Result exact)
      throws IOException, InterruptedException {
    try (Stream stream = freshet.stream()) {
      long start = System.nanoTime();
      stream.send(message);
      JsonNode frame;
      do {
        frame = stream.readThrough("partial").getLast();
      } while (frame.has("progress") && !isClose(frame.path("estimates"), exact));
      long nanos = System.nanoTime() - start;
      if (frame.has("progress")) {
        stream.cancel();
        stream.readThrough();
      }
      return nanos;
    }
  }

  private static boolean isClose(JsonNode estimates, Result exact) {
    for (int row = 0; row < exact.rows().size(); row++) {
      List<@Nullable Object> answers = exact.rows().get(row);
      for (int column = KEYS; column < answers.size(); column++) {
        double answer = ((Number) requireNonNull(answers.get(column))).doubleValue();
        if (Math.abs(estimates.path(row).path(column).path("value").asDouble() / answer - 1)
            > CLOSE) {
          return false;
        }
      }
    }
    return true;
  }

  private static void print(List<Round> rounds) {
    double duckDb = Timing.medianMillis(rounds, Round::duckDb);
    double toEstimate = Timing.medianMillis(rounds, Round::toEstimate);
    double with = Timing.medianMillis(rounds, Round::withPartials);
    double without = Timing.medianMillis(rounds, Round::without);
    System.out.printf(
        Locale.ROOT,
        "Every estimate is within 2%% after %.1f ms, %.3f of DuckDB's %.1f ms.%n"
            + "The answer takes %.1f ms with partials and %.1f ms without: %+.1f%%.%n",
        toEstimate,
        toEstimate / duckDb,
        duckDb,
        with,
        without,
        100 * (with / without - 1));
  }
}
