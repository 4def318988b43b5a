package dev.freshet.loadtests;

import dev.freshet.loadtests.changes.ChangeBenchmark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "changes",
    description =
        "Measures upserts, and one-day queries among them, on a partitioned, keyed table.")
final class ChangesCommand implements Callable<Integer> {
  @Option(names = "--keys", description = "The table's rows, in whole thousands.")
  int keys = 10_000_000;

  @Option(names = "--metadata", description = "Add Datastream's STRUCT, with a UUID in each row.")
  boolean metadata;

  @Option(names = "--seconds", description = "How long Freshet takes upserts.")
  int seconds = 300;

  @Option(names = "--small-seconds", description = "The same on a tenth of the keys; 0 for not.")
  int smallSeconds = 60;

  @Option(names = "--duckdb-seconds", description = "How long DuckDB takes upserts; 0 for not.")
  int duckDbSeconds = 60;

  @Option(names = "--retention-seconds", description = "The dataset's retention window.")
  int retentionSeconds = 60;

  @Option(names = "--batch", description = "Upserts in a request.")
  int batch = 10_000;

  @Option(names = "--senders", description = "Requests under way at once.")
  int senders = 4;

  @Option(names = "--singles", description = "Lone changes to time, once the server is idle.")
  int singles = 1000;

  @Option(names = "--serve-flag", description = "Pass this to `freshet serve`; repeatable.")
  List<String> serveFlags = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    var benchmark =
        new ChangeBenchmark(
            keys / 1000 * 1000,
            metadata,
            batch,
            senders,
            singles,
            Duration.ofSeconds(retentionSeconds),
            Duration.ofSeconds(seconds),
            Duration.ofSeconds(smallSeconds),
            Duration.ofSeconds(duckDbSeconds),
            serveFlags,
            System.out);
    Path folder = Files.createTempDirectory("freshet-changes-");
    try {
      return benchmark.run(folder) ? 0 : 1;
    } finally {
      Target.delete(folder);
    }
  }
}
