package dev.freshet.loadtests.replicate;

import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Footprint;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Times a backfill of pgbench's accounts, and then how long transactions take to become visible.
public record ReplicationSpeed(int scale, int perSecond, int seconds, PrintStream out) {
  private static final int WARM_UP_SECONDS = 10;

  private record Sighting(long millis, long transactions) {}

  public void run(Path store) throws IOException, InterruptedException {
    try (PostgresServer postgres = new PostgresServer();
        Server freshet = Server.serve(store, List.of())) {
      postgres.createBank("bank", scale);
      long copyStart = System.nanoTime();
      postgres.sql("bank", "\\copy pgbench_accounts TO '/dev/null'");
      double copySeconds = (System.nanoTime() - copyStart) / 1e9;
      Replica replica =
          new Replica(freshet.client(), postgres.url("bank") + "?sslmode=disable", "bank");
      long start = System.nanoTime();
      try (Command replicator = replica.start();
          Footprint footprint = new Footprint(replicator.pid())) {
        replica.awaitStreaming(replicator);
        double backfillSeconds = (System.nanoTime() - start) / 1e9;
        long scanned = freshet.client().metric("freshet_rows_scanned_total");
        long rows =
            Long.parseLong(replica.rows("SELECT COUNT(*) FROM pgbench_accounts").getFirst());
        out.printf(
            "Backfill: %,d rows in %.1f s, %,.0f a second, %.1f times as long as psql's COPY; %,d"
                + " MiB resident at most; %,d rows scanned%n",
            rows,
            backfillSeconds,
            rows / backfillSeconds,
            backfillSeconds / copySeconds,
            footprint.takePeakBytes() >> 20,
            scanned);
        measureLag(postgres, replica);
      }
    }
  }

  /// The n-th transaction is visible when a query has counted n rows of history.
  private void measureLag(PostgresServer postgres, Replica replica)
      throws IOException, InterruptedException {
    List<Sighting> sightings = new ArrayList<>();
    long start = System.currentTimeMillis();
    int total = WARM_UP_SECONDS + seconds;
    try (Command load =
        postgres.pgbench("bank", "-n", "-c4", "-Mprepared", "-T" + total, "-R" + perSecond)) {
      while (System.currentTimeMillis() < start + total * 1000L) {
        sightings.add(look(replica));
      }
      load.awaitSuccess();
    }
    List<String> begun =
        postgres.sql(
            "bank",
            "SELECT (extract(epoch FROM mtime::timestamptz) * 1000)::int8 FROM pgbench_history"
                + " ORDER BY 1");
    Instant deadline = Instant.now().plus(Duration.ofMinutes(10));
    while (sightings.getLast().transactions() < begun.size()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IOException("The copy never caught up");
      }
      sightings.add(look(replica));
    }
    List<Long> lags = new ArrayList<>();
    int sighting = 0;
    for (int n = 0; n < begun.size(); n++) {
      while (sightings.get(sighting).transactions() <= n) {
        sighting++;
      }
      long millis = Long.parseLong(begun.get(n));
      if (millis >= start + WARM_UP_SECONDS * 1000L) {
        lags.add(sightings.get(sighting).millis() - millis);
      }
    }
    Collections.sort(lags);
    out.printf(
        "Lag at %,d transactions a second: median %,d ms, p99 %,d ms, most %,d ms%n",
        lags.size() / seconds,
        lags.get(lags.size() / 2),
        lags.get(lags.size() * 99 / 100),
        lags.getLast());
  }

  private static Sighting look(Replica replica) throws IOException, InterruptedException {
    Thread.sleep(50);
    long count = Long.parseLong(replica.rows("SELECT COUNT(*) FROM pgbench_history").getFirst());
    return new Sighting(System.currentTimeMillis(), count);
  }
}
