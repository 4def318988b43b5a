package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Footprint;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.tpch.SortedLineItems;
import dev.freshet.loadtests.tpch.Tpch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "memory",
    description = "Checks that one node loads, queries and sorts TPC-H within its memory.")
final class MemoryCommand implements Callable<Integer> {
  @Option(names = "--mebibytes", description = "The node's --memory.")
  long mebibytes = 1024;

  @Option(names = "--scale", description = "The scale factor for the 22 queries; 0 for none.")
  BigDecimal scale = BigDecimal.TEN;

  @Option(names = "--sort-scale", description = "The scale factor for the sort; 0 for none.")
  BigDecimal sortScale = BigDecimal.valueOf(3);

  @Option(names = "--data", description = "Where generated data and the store are kept.")
  Path data = Checkout.dataFolder();

  private boolean passed = true;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Path spill = Files.createDirectories(data.resolve("spill"));
    List<String> flags = List.of("--memory", mebibytes + "m", "--spill-dir", spill.toString());
    try (Server server = Server.serve(data.resolve("memory-store"), flags);
        Footprint footprint = new Footprint(server.process().pid())) {
      Ledger ledger = new Ledger(footprint, spill);
      System.out.println("| Step | Peak resident MiB | Spilled MiB | Outcome |");
      System.out.println("|---|--:|--:|---|");
      if (scale.signum() > 0) {
        query(server.client(), ledger);
      }
      if (sortScale.signum() > 0) {
        sort(server.client(), ledger);
      }
    }
    return passed ? 0 : 1;
  }

  private void query(Client freshet, Ledger ledger)
      throws IOException, InterruptedException, SQLException {
    Tpch tpch = new Tpch(scale);
    try (Contest contest = contest(tpch, freshet)) {
      contest.load();
      ledger.add("Load " + tpch.name(), 0, Optional.empty());
      for (Query query : tpch.queries()) {
        String step = "Q" + query.number();
        try {
          Contest.Round round = contest.run(query);
          ledger.add(step, round.result().stat("spillBytes"), round.difference());
        } catch (QueryFailure e) {
          ledger.add(step, 0, Optional.of(e.toString()));
        }
      }
    }
  }

  private void sort(Client freshet, Ledger ledger)
      throws IOException, InterruptedException, SQLException {
    Tpch tpch = new Tpch(sortScale);
    try (Contest contest = contest(tpch, freshet)) {
      contest.load(table -> table.name().equals("lineitem"));
      ledger.add("Load lineitem of " + tpch.name(), 0, Optional.empty());
      SortedLineItems sorted = new SortedLineItems();
      Result done = sorted.read(freshet, tpch.name());
      ledger.add("ORDER BY", done.stat("spillBytes"), sorted.problem(contest.duckDb()));
    }
  }

  private Contest contest(Tpch tpch, Client freshet) throws IOException, SQLException {
    return new Contest(tpch, freshet, data, Runtime.getRuntime().availableProcessors());
  }

  /// Judges each step, and prints it as a row.
  private final class Ledger {
    private final Footprint footprint;
    private final Path spill;

    Ledger(Footprint footprint, Path spill) {
      this.footprint = footprint;
      this.spill = spill;
    }

    void add(String step, long spillBytes, Optional<String> wrong) throws IOException {
      long peakMebibytes = Math.ceilDiv(footprint.takePeakBytes(), 1 << 20);
      String problem = wrong.orElse("");
      if (peakMebibytes > mebibytes) {
        problem += " Over the budget.";
      }
      if (footprint.openFilesIn(spill) > 0 || hasFiles()) {
        problem += " A spill file is left.";
      }
      passed &= problem.isEmpty();
      System.out.printf(
          Locale.ROOT,
          "| %s | %,d | %,d | %s |%n",
          step,
          peakMebibytes,
          spillBytes >> 20,
          problem.isEmpty() ? "passed" : problem.strip());
    }

    private boolean hasFiles() throws IOException {
      try (var files = Files.list(spill)) {
        return files.findAny().isPresent();
      }
    }
  }
}
