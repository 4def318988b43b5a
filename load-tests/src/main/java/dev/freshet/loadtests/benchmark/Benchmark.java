package dev.freshet.loadtests.benchmark;

import static java.util.Objects.requireNonNull;

import dev.freshet.loadtests.benchmark.Contest.Round;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.benchmark.Workload.Table;
import dev.freshet.loadtests.client.QueryFailure;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Warms both engines on all the queries, then times each and prints a Markdown table.
///
/// @param warmups untimed passes over all the queries
/// @param warmUp how long each of those repeats a query, at least
/// @param runs timed passes
public record Benchmark(Contest contest, int warmups, Duration warmUp, int runs, PrintStream out) {
  /// Tells whether every round of every query had DuckDB's answer. If not, there is no mean.
  public boolean run(List<Query> queries) throws IOException, InterruptedException, SQLException {
    Map<Query, List<Round>> sound = new LinkedHashMap<>();
    queries.forEach(query -> sound.put(query, new ArrayList<>()));
    // Timed rounds are spread over passes, so that no passing disturbance takes all of one query's.
    for (int pass = 0; pass < warmups + runs; pass++) {
      for (Query query : List.copyOf(sound.keySet())) {
        List<Round> rounds = rounds(query, pass < warmups ? warmUp : Duration.ZERO);
        if (rounds.isEmpty()) {
          sound.remove(query);
        } else {
          requireNonNull(sound.get(query)).addAll(rounds);
        }
      }
    }
    out.println(
        "| Query | Freshet ms | DuckDB ms | Ratio | First Freshet ms | First DuckDB ms | Ratio |");
    out.println(
        "|-------|-----------:|----------:|------:|-----------------:|----------------:|------:|");
    List<Timing> timings = new ArrayList<>();
    List<Timing> firsts = new ArrayList<>();
    sound.forEach(
        (query, rounds) -> {
          timings.add(Timing.of(rounds.subList(rounds.size() - runs, rounds.size())));
          firsts.add(Timing.of(rounds.subList(0, 1)));
          print("Q" + query.number(), timings.getLast(), firsts.getLast());
        });
    if (timings.size() < queries.size()) {
      out.printf("%d of %d queries failed.%n", queries.size() - timings.size(), queries.size());
      return false;
    }
    print("Mean", Timing.geometricMean(timings), Timing.geometricMean(firsts));
    out.printf("%nThe mean is geometric. Every answer equals DuckDB's.%n%n");
    printSizes();
    return true;
  }

  private void printSizes() throws IOException, InterruptedException, SQLException {
    out.println("| Table      | Freshet MB | DuckDB MB | Ratio |");
    out.println("|------------|-----------:|----------:|------:|");
    for (Table table : contest.tables()) {
      double ours = contest.freshetBytes(table) / 1e6;
      double theirs = contest.duckDbBytes(table) / 1e6;
      out.printf(
          Locale.ROOT,
          "| %-10s | %10.1f | %9.1f | %5.2f |%n",
          table.name(),
          ours,
          theirs,
          ours / theirs);
    }
  }

  /// One round, and more until `least` has passed. Gives none, and says why, if any of them fails
  /// or is wrong.
  private List<Round> rounds(Query query, Duration least)
      throws IOException, InterruptedException, SQLException {
    List<Round> rounds = new ArrayList<>();
    try {
      long end = System.nanoTime() + least.toNanos();
      while (rounds.isEmpty() || System.nanoTime() - end < 0) {
        Round round = contest.run(query);
        if (round.difference().isPresent()) {
          out.printf("Q%d is wrong: %s%n", query.number(), round.difference().get());
          return List.of();
        }
        rounds.add(round);
      }
      return rounds;
    } catch (QueryFailure e) {
      out.printf("Q%d failed: %s%n", query.number(), e.getMessage());
      return List.of();
    }
  }

  private void print(String label, Timing timing, Timing first) {
    out.printf(
        Locale.ROOT,
        "| %-5s | %10.1f | %9.1f | %5.2f | %16.1f | %15.1f | %5.2f |%n",
        label,
        timing.freshetMillis(),
        timing.duckDbMillis(),
        timing.ratio(),
        first.freshetMillis(),
        first.duckDbMillis(),
        first.ratio());
  }
}
