package dev.freshet.loadtests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.client.Stream;
import dev.freshet.loadtests.estimate.Readings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "live", description = "Times how soon a live aggregate shows an appended row.")
final class LiveCommand implements Callable<Integer> {
  private static final String SQL =
      "SELECT g, COUNT(*), SUM(w), MAX(shuffled) FROM bounds.readings GROUP BY g ORDER BY g";

  @Mixin Target target = new Target();

  @Option(names = "--rows", description = "The table's size.")
  int rows = 10_000_000;

  @Option(names = "--appends", description = "How many rows to append, one at a time.")
  int appends = 200;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    return target.run(
        freshet -> {
          Readings.load(freshet, rows);
          long[] nanos = new long[appends];
          try (Stream live = freshet.stream()) {
            live.send(Client.message(SQL).put("live", true));
            List<JsonNode> first = live.readThrough();
            Result shown = Result.of(first);
            for (int i = 0; i < appends; i++) {
              Result before = shown;
              long start = System.nanoTime();
              freshet.query("INSERT INTO bounds.readings (g, w) VALUES (%d, 1)".formatted(i % 8));
              while (shown.rows().equals(before.rows())) {
                List<JsonNode> round = new ArrayList<>(live.readThrough());
                round.addFirst(first.getFirst());
                shown = Result.of(round);
              }
              nanos[i] = System.nanoTime() - start;
              if (!shown.rows().equals(freshet.query(SQL).rows())) {
                System.out.println("The live answer differs from a fresh one: " + shown.rows());
                return false;
              }
            }
          }
          Arrays.sort(nanos);
          System.out.printf(
              Locale.ROOT,
              "From sending an INSERT to seeing it: %.1f ms at the median, %.1f ms at p95. All %d"
                  + " answers equal a fresh run's.%n",
              (double) nanos[appends / 2] / 1e6,
              (double) nanos[appends * 95 / 100] / 1e6,
              appends);
          return true;
        });
  }
}
