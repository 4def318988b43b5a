package dev.freshet.loadtests.fuzz;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.fuzz.Queries.Statement;
import dev.freshet.loadtests.oracle.Answers;
import dev.freshet.loadtests.oracle.DuckDb;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs a range of seeds on Freshet and DuckDB. A seed alone decides its tables, its query and the
/// settings that it runs with.
public final class Fuzzer {
  private static final int SEEDS_PER_DATASET = 1000;

  private final Client freshet;
  private final Consumer<Failure> report;
  private int failed;
  private int withRows;
  private int unchecked;

  private Fuzzer(Client freshet, Consumer<Failure> report) {
    this.report = report;
    this.freshet = freshet;
  }

  /// A query that failed on either engine, or that they answered differently.
  public record Failure(long seed, String problem, String googleSql, String duckDbSql) {
    @Override
    public String toString() {
      return "Seed %d: %s%n  Freshet: %s%n  DuckDB:  %s%n"
          .formatted(seed, problem, googleSql, duckDbSql);
    }
  }

  /// What a run found.
  ///
  /// @param withRows how many queries had an answer that was not empty
  /// @param unchecked how many Freshet answered, but tripped an assertion inside DuckDB
  public record Outcome(int withRows, int unchecked, int failed) {}

  /// Replaces the datasets `fuzz_N`, where N is a seed's thousands, and leaves them for a look.
  public static Outcome run(Client freshet, long firstSeed, int count, Consumer<Failure> report)
      throws IOException, InterruptedException, SQLException {
    Fuzzer fuzzer = new Fuzzer(freshet, report);
    long end = firstSeed + count;
    for (long seed = firstSeed; seed < end; ) {
      long tableSeed = seed / SEEDS_PER_DATASET;
      long next = Math.min(end, (tableSeed + 1) * SEEDS_PER_DATASET);
      fuzzer.runOnTables(tableSeed, seed, next);
      seed = next;
    }
    return new Outcome(fuzzer.withRows, fuzzer.unchecked, fuzzer.failed);
  }

  private void runOnTables(long tableSeed, long firstSeed, long endSeed)
      throws IOException, InterruptedException, SQLException {
    Tables tables = new Tables(tableSeed);
    String dataset = "fuzz_" + tableSeed;
    try (DuckDb duckDb = DuckDb.inMemory()) {
      duckDb.execute(Calls.DUCK_MACROS);
      freshet.query("DROP SCHEMA IF EXISTS %1$s CASCADE; CREATE SCHEMA %1$s".formatted(dataset));
      for (Sql statement : tables.statements()) {
        duckDb.execute(statement.duck());
        ask(dataset, statement, Client.settings());
      }
      for (long seed = firstSeed; seed < endSeed; seed++) {
        Statement query = new Grammar(seed, tables.relations()).queries().statement();
        Optional<String> problem = problem(query, dataset, settingsFor(seed), duckDb);
        if (problem.isPresent()) {
          failed++;
          report.accept(new Failure(seed, problem.get(), query.sql().google(), query.sql().duck()));
        }
      }
    }
  }

  /// Every fifteen seeds go through each way of planning, with and without spilling.
  private static ObjectNode settingsFor(long seed) {
    ObjectNode settings = Client.settings().put("alwaysSpill", seed % 3 == 0);
    return switch (Math.floorMod(seed, 5)) {
      case 0 -> settings;
      case 1 -> settings.put("joins", "shuffle");
      case 2 -> settings.put("joins", "shuffle").put("exchangeCredit", 1);
      case 3 -> settings.put("joins", "broadcast");
      default -> settings.put("fanIn", 2);
    };
  }

  private Optional<String> problem(
      Statement query, String dataset, ObjectNode settings, DuckDb duckDb)
      throws IOException, InterruptedException {
    try {
      List<List<@Nullable Object>> ours = ask(dataset, query.sql(), settings);
      List<List<@Nullable Object>> theirs = duckDb.query(query.sql().duck());
      withRows += theirs.isEmpty() ? 0 : 1;
      return query.ordered()
          ? Answers.differenceInOrder(ours, theirs)
          : Answers.differenceInAnyOrder(ours, theirs);
    } catch (QueryFailure e) {
      return Optional.of("Freshet failed: " + e.getMessage());
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).startsWith("INTERNAL Error")) {
        unchecked++;
        return Optional.empty();
      }
      return Optional.of("DuckDB failed: " + e.getMessage());
    }
  }

  /// Asks for partials as often as possible: computing them must not disturb the answer.
  private List<List<@Nullable Object>> ask(String dataset, Sql sql, ObjectNode settings)
      throws IOException, InterruptedException {
    ObjectNode message = Client.message(sql.google()).put("dataset", dataset);
    message.put("partialIntervalMs", 0).set("settings", settings);
    return freshet.query(message).rows();
  }
}
