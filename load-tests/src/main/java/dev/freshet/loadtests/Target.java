package dev.freshet.loadtests;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Cluster;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags that say which Freshet a command runs against.
final class Target {
  @Option(names = "--url", description = "Use this running server, and start none.")
  @Nullable URI url;

  @Option(names = "--nodes", description = "Processes to start.")
  int nodes = 1;

  @Option(names = "--threads", description = "Threads for each process, and for DuckDB.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(names = "--store", description = "Keep the store here, and reuse what it holds.")
  @Nullable Path store;

  @Option(names = "--serve-flag", description = "Pass this to `freshet serve`; repeatable.")
  List<String> serveFlags = new ArrayList<>();

  /// Work against a server, which tells whether it passed.
  interface Check {
    boolean passes(Client freshet) throws IOException, InterruptedException, SQLException;
  }

  /// Starts the servers, runs the check, stops them, and gives the command's exit code.
  int run(Check check) throws IOException, InterruptedException, SQLException {
    if (url != null) {
      try (Client freshet = new Client(url)) {
        return check.passes(freshet) ? 0 : 1;
      }
    }
    List<String> flags = new ArrayList<>(List.of("--threads", String.valueOf(threads)));
    flags.addAll(serveFlags);
    Path folder = store == null ? Files.createTempDirectory("freshet-store-") : store;
    try (Cluster cluster = Cluster.start(nodes, folder, flags)) {
      return check.passes(cluster.gateway()) ? 0 : 1;
    } finally {
      if (store == null) {
        delete(folder);
      }
    }
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
