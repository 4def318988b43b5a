package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Timing;
import dev.freshet.loadtests.benchmark.Workload.Table;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.oracle.Answers;
import dev.freshet.loadtests.oracle.DuckDb;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Footprint;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.tpch.Tpch;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "load",
    description = "Times loading TPC-H's lineitem from CSV, against DuckDB.")
final class LoadCommand implements Callable<Integer> {
  /// It touches every column.
  private static final String CHECK =
      """
      SELECT l_returnflag, l_linestatus, l_shipinstruct, l_shipmode, COUNT(*), SUM(l_orderkey),
        SUM(l_partkey), SUM(l_suppkey), SUM(l_linenumber), SUM(l_quantity), SUM(l_extendedprice),
        SUM(l_discount), SUM(l_tax), MIN(l_shipdate), MAX(l_commitdate), MAX(l_receiptdate),
        SUM(LENGTH(l_comment)), MAX(l_comment)
      FROM lineitem GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
      """;

  @Option(names = "--scale", description = "The scale factor.")
  BigDecimal scale = BigDecimal.ONE;

  @Option(names = "--warmups", description = "Untimed loads on each engine.")
  int warmups = 1;

  @Option(names = "--runs", description = "Timed loads on each engine.")
  int runs = 3;

  @Option(names = "--memory", description = "The node's --memory.")
  String memory = "1g";

  @Option(names = "--data", description = "Where the CSV file is kept, and both engines write.")
  Path data = Checkout.dataFolder();

  private record Run(long freshetNanos, long duckDbNanos) {}

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Tpch tpch = new Tpch(scale);
    Table table =
        tpch.tables().stream().filter(t -> t.name().equals("lineitem")).findAny().orElseThrow();
    Path csv = Contest.csv(Files.createDirectories(data.resolve(tpch.name())), table);
    Path scratch = Files.createTempDirectory(data, "load-");
    int threads = Runtime.getRuntime().availableProcessors();
    List<Run> timed = new ArrayList<>();
    try (Server server = Server.serve(scratch.resolve("store"), List.of("--memory", memory));
        Footprint footprint = new Footprint(server.process().pid())) {
      System.out.println("| Run | Freshet s | DuckDB s | Ratio | Freshet's peak resident MiB |");
      System.out.println("|---|--:|--:|--:|--:|");
      for (int run = 1; run <= warmups + runs; run++) {
        String dataset = "run" + run;
        try (DuckDb duckDb = DuckDb.open(scratch.resolve(dataset + ".duckdb"), threads)) {
          long ours = load(server.client(), dataset, table, csv);
          String peak = Long.toString(footprint.takePeakBytes() >> 20);
          long theirs = load(duckDb, table, csv);
          Result answer = server.client().query(Client.message(CHECK).put("dataset", dataset));
          Optional<String> difference =
              Answers.differenceInOrder(answer.rows(), duckDb.query(CHECK));
          if (difference.isPresent()) {
            System.out.println("The loaded tables differ: " + difference.get());
            return 1;
          }
          print(
              run > warmups ? Integer.toString(run - warmups) : "Warm-up",
              ours / 1e6,
              theirs / 1e6,
              peak);
          timed.add(new Run(ours, theirs));
        }
      }
    } finally {
      delete(scratch);
    }
    List<Run> counted = timed.subList(warmups, timed.size());
    if (!counted.isEmpty()) {
      print(
          "Median",
          Timing.medianMillis(counted, Run::freshetNanos),
          Timing.medianMillis(counted, Run::duckDbNanos),
          "");
    }
    return 0;
  }

  private static long load(Client freshet, String dataset, Table table, Path csv)
      throws IOException, InterruptedException {
    String name = dataset + "." + table.name();
    freshet.query(
        "CREATE SCHEMA %s; CREATE TABLE %s (%s)".formatted(dataset, name, table.columns()));
    warm(csv);
    long start = System.nanoTime();
    try (Command load = Command.load(freshet.address(), name, csv)) {
      load.awaitSuccess();
      return System.nanoTime() - start;
    }
  }

  private static long load(DuckDb duckDb, Table table, Path csv) throws IOException, SQLException {
    duckDb.execute("CREATE TABLE %s (%s)".formatted(table.name(), table.columns()));
    warm(csv);
    long start = System.nanoTime();
    duckDb.execute("COPY %s FROM %s (HEADER)".formatted(table.name(), DuckDb.quote(csv)));
    duckDb.execute("CHECKPOINT");
    return System.nanoTime() - start;
  }

  /// Or the disk's speed would count against whichever engine found the file out of the cache.
  private static void warm(Path file) throws IOException {
    Files.copy(file, OutputStream.nullOutputStream());
  }

  private static void print(String run, double oursMillis, double theirsMillis, String peak) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.2f | %.2f | %s |%n",
        run,
        oursMillis / 1000,
        theirsMillis / 1000,
        oursMillis / theirsMillis,
        peak);
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList().reversed()) {
        Files.delete(file);
      }
    }
  }
}
