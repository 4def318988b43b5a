package dev.freshet.loadtests.changes;

import dev.freshet.loadtests.benchmark.Figures;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/// Measures a keyed table under a stream of upserts. docs/performance.md has the method.
///
/// @param smallTime that of the run on a tenth of the keys; zero leaves it out
/// @param duckDbTime likewise
public record ChangeBenchmark(
    int keys,
    boolean withMetadata,
    int batchRows,
    int senders,
    int singles,
    Duration retention,
    Duration time,
    Duration smallTime,
    Duration duckDbTime,
    List<String> serveFlags,
    PrintStream out) {
  private record Run(Ingest ingest, DayQueries queries, long indexBytes, double[] singleMillis) {}

  /// Works in an empty `folder`, and tells whether every target was met.
  public boolean run(Path folder) throws IOException, InterruptedException, SQLException {
    Run run = run(folder.resolve("store"), keys, time, singles);
    Run small =
        smallTime.isZero()
            ? null
            : run(folder.resolve("small"), keys / 10_000 * 1000, smallTime, 0);

    var figures = new Figures(out);
    Ingest ingest = run.ingest();
    figures.note("Upserts a second", ingest.rate());
    if (!duckDbTime.isZero()) {
      double duckDb =
          new Orders(keys, batchRows, withMetadata)
              .duckDbRate(folder.resolve("orders.duckdb"), duckDbTime);
      figures.note("DuckDB's", duckDb);
      figures.atLeast("Times DuckDB's", ingest.rate() / duckDb, 10);
    }
    Ingest late = ingest.part(0.5, 1);
    figures.atMost("Compaction's mean backlog, second half", late.mean(Ingest.Sample::backlog), 1);
    figures.note("Write amplification, second half", late.writeAmplification());
    if (time.compareTo(retention.multipliedBy(4)) >= 0) {
      double before = ingest.part(0.5, 0.75).mean(Ingest.Sample::storeBytes);
      double after = ingest.part(0.75, 1).mean(Ingest.Sample::storeBytes);
      figures.note("Store's size, last quarter to third", after / before);
      // The size follows the rate, which drifts, so its growth is judged against what was written.
      figures.atMost(
          "Its growth to a quarter's writes", (after - before) / (late.writtenBytes() / 2), 0.2);
    }
    figures.note("Server's CPU µs a change, second half", late.cpuMicrosPerChange());
    if (small != null) {
      double cost = small.ingest().part(0.5, 1).cpuMicrosPerChange();
      figures.atMost("Times that with a tenth of the keys", late.cpuMicrosPerChange() / cost, 2);
      figures.atMost("Wrong one-day answers in that run", small.queries().wrong(), 0);
    }
    figures.atMost("Index bytes a key", (double) run.indexBytes() / keys, 48);
    if (singles > 0) {
      figures.note("One change when idle, median ms", Figures.quantile(run.singleMillis(), 0.5));
      figures.atMost("At p99", Figures.quantile(run.singleMillis(), 0.99), 50);
    }
    judge(run.queries(), figures);
    return figures.allMet();
  }

  private Run run(Path store, int size, Duration duration, int singleChanges)
      throws IOException, InterruptedException {
    try (Server server = Server.serve(store, serveFlags)) {
      Client freshet = server.client();
      var orders = new Orders(size, batchRows, withMetadata);
      orders.create(freshet, retention);
      orders.copy(freshet);
      List<OrderSender> all =
          IntStream.range(0, senders)
              .mapToObj(i -> new OrderSender(freshet, orders, i, senders))
              .toList();
      out.printf(
          "%n%,d keys. The first change, which builds the index, took %,d ms.%n%n",
          size, Duration.ofNanos(all.getFirst().send(1)).toMillis());
      var queries = new DayQueries(freshet, all);
      Ingest ingest = Ingest.run(server, store, all, batchRows, duration, queries);
      ingest.print(out);
      long indexBytes = freshet.metric("freshet_key_index_bytes");
      awaitIdle(freshet);
      double[] millis = new double[singleChanges];
      for (int i = 0; i < millis.length; i++) {
        millis[i] = all.getFirst().send(1) / 1e6;
      }
      return new Run(ingest, queries, indexBytes, millis);
    }
  }

  private static void awaitIdle(Client freshet) throws IOException, InterruptedException {
    String compacted = "freshet_compaction_written_bytes_total";
    for (long before = -1; before != freshet.metric(compacted); ) {
      before = freshet.metric(compacted);
      Thread.sleep(Duration.ofSeconds(2));
    }
  }

  private static void judge(DayQueries queries, Figures figures) {
    figures.note("One-day queries under that load", queries.count());
    figures.atMost("Those that missed an acknowledged change", queries.wrong(), 0);
    figures.atMost(
        "Their bytesProcessed to the static copy's, worst",
        queries.quantile(1, it -> it.changing().bytesProcessed() / it.still().bytesProcessed()),
        1.1);
    figures.note(
        "Their rowsScanned to the static copy's, median",
        queries.quantile(0.5, it -> it.changing().rowsScanned() / it.still().rowsScanned()));
    figures.atMost(
        "Worst",
        queries.quantile(1, it -> it.changing().rowsScanned() / it.still().rowsScanned()),
        2);
    double still = queries.quantile(0.5, it -> it.still().millis());
    figures.note("Median ms on the static copy", still);
    figures.atMost(
        "On the changing table",
        queries.quantile(0.5, it -> it.changing().millis()),
        2 * still + 10);
  }
}
