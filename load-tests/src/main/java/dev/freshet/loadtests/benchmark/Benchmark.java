package dev.freshet.loadtests.benchmark;

import dev.freshet.loadtests.benchmark.Contest.Round;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.client.QueryFailure;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Warms both engines on all the queries, then times each and prints a Markdown table.
///
/// @param warmups untimed passes over all the queries
/// @param runs timed rounds of each query
public record Benchmark(Contest contest, int warmups, int runs, PrintStream out) {
  /// Tells whether every round of every query had DuckDB's answer. If not, there is no mean.
  public boolean run(List<Query> queries) throws IOException, InterruptedException, SQLException {
    List<Query> sound = new ArrayList<>(queries);
    for (int pass = 0; pass < warmups; pass++) {
      for (Query query : List.copyOf(sound)) {
        if (rounds(query, 1).isEmpty()) {
          sound.remove(query);
        }
      }
    }
    out.println("| Query | Freshet ms | DuckDB ms | Ratio |");
    out.println("|-------|-----------:|----------:|------:|");
    List<Timing> timings = new ArrayList<>();
    for (Query query : sound) {
      List<Round> rounds = rounds(query, runs);
      if (!rounds.isEmpty()) {
        timings.add(Timing.of(rounds));
        print("Q" + query.number(), timings.getLast());
      }
    }
    if (timings.size() < queries.size()) {
      out.printf("%d of %d queries failed.%n", queries.size() - timings.size(), queries.size());
      return false;
    }
    print("Mean", Timing.geometricMean(timings));
    out.printf("%nThe mean is geometric. Every answer equals DuckDB's.%n");
    return true;
  }

  /// Gives no rounds, and says why, if any of them fails or is wrong.
  private List<Round> rounds(Query query, int count)
      throws IOException, InterruptedException, SQLException {
    List<Round> rounds = new ArrayList<>();
    try {
      while (rounds.size() < count) {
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

  private void print(String label, Timing timing) {
    out.printf(
        Locale.ROOT,
        "| %-5s | %10.1f | %9.1f | %5.2f |%n",
        label,
        timing.freshetMillis(),
        timing.duckDbMillis(),
        timing.ratio());
  }
}
