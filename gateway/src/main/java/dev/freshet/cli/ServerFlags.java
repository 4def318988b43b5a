package dev.freshet.cli;

import dev.freshet.server.Node;
import dev.freshet.server.NodeOptions;
import dev.freshet.server.StoreOptions;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.spill.SpillSpace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The flags of `serve`, which `demo` takes too.
final class ServerFlags {

  private static final int MAX_PORT = 65_535;
  private static final int MAX_THREADS = 1024;

  /// The rest of the heap is for caches, buffers and garbage.
  private static final double QUERIES_SHARE_OF_HEAP = 0.6;

  @Option(
      names = "--store",
      paramLabel = "DIR|s3://BUCKET/PREFIX",
      description = "Where the data lives. Default: ./freshet-data, or temporary for demo.")
  @Nullable String store;

  @Option(names = "--ephemeral", description = "Use a temporary store, deleted on exit.")
  boolean ephemeral;

  @Option(names = "--host", paramLabel = "HOST", description = "Default: ${DEFAULT-VALUE}.")
  String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Default: ${DEFAULT-VALUE}. 0 takes any free port.")
  int port = 9050;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = MemorySize.class,
      description = "Memory for the whole process, such as 4G. Default: half the machine's.")
  @Nullable Long memory;

  @Option(
      names = "--spill-dir",
      paramLabel = "DIR",
      description = "Where queries put what does not fit in memory. Default: ${DEFAULT-VALUE}.")
  Path spillFolder = SpillSpace.defaultFolder();

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--job-timeout",
      paramLabel = "SECONDS",
      description = "Stop a query or another job after this long. Default: ${DEFAULT-VALUE}.")
  int jobTimeoutSeconds = (int) NodeOptions.USUAL_JOB_TIMEOUT.toSeconds();

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      description = "Let pages from this origin call the server. Repeatable.")
  List<String> allowedOrigins = new ArrayList<>();

  @Option(names = "--no-upkeep", description = "Neither compact tables nor delete old files.")
  boolean noUpkeep;

  @Option(
      names = "--allow-location",
      paramLabel = "DIR|s3://...|gs://...",
      description = "Let loads read and exports write under this. Repeatable.")
  List<String> allowedLocations = new ArrayList<>();

  @Option(names = "--init", paramLabel = "FILE.sql", description = "Run this script at the start.")
  @Nullable Path init;

  @Option(
      names = "--shutdown-grace",
      paramLabel = "SECONDS",
      description = "How long running work may take after SIGTERM. Default: ${DEFAULT-VALUE}.")
  int graceSeconds = (int) Node.USUAL_GRACE.toSeconds();

  @Mixin LogFlags log = new LogFlags();

  @Mixin ClusterFlags cluster = new ClusterFlags();

  @Mixin AccessFlags access = new AccessFlags();

  @Mixin BucketFlags bucket = new BucketFlags();

  /// The store that was named, or `fallback`. Null stands for a temporary one.
  @Nullable StoreOptions storeOr(@Nullable Path fallback) {
    if (store == null) {
      bucket.requireNoStore(locations());
      return ephemeral || fallback == null ? null : new StoreOptions.Directory(fallback);
    }
    if (ephemeral) {
      throw FreshetException.invalid("--ephemeral and --store cannot be used together");
    }
    StoreOptions named = bucket.store(store);
    if (named instanceof StoreOptions.Directory) {
      bucket.requireNoStore(locations());
    }
    return named;
  }

  /// The script that `--init` names.
  @Nullable String initScript() {
    if (init == null) {
      return null;
    }
    requireGateway("--init");
    try {
      return Inputs.sql(Inputs.open(init), init.toString());
    } catch (IOException e) {
      throw Inputs.unreadable(init, e);
    }
  }

  Duration shutdownGrace() {
    checkRange("--shutdown-grace", graceSeconds, 0, (int) Duration.ofDays(1).toSeconds());
    return Duration.ofSeconds(graceSeconds);
  }

  void requireGateway(String what) {
    if (!cluster.role.servesClients()) {
      throw FreshetException.invalid(what + " runs SQL, which a node with --role worker cannot");
    }
  }

  NodeOptions nodeOptions(StoreOptions chosenStore) {
    checkPort("--port", port);
    checkRange("--threads", threads, 1, MAX_THREADS);
    checkRange("--job-timeout", jobTimeoutSeconds, 1, Integer.MAX_VALUE);
    long heap = Runtime.getRuntime().maxMemory();
    if (memory != null && heap > memory) {
      throw FreshetException.invalid(
          "The heap is bigger than --memory. Start with the freshet launcher, and with no -Xmx");
    }
    long queryBytes = (long) (heap * QUERIES_SHARE_OF_HEAP);
    return new NodeOptions(
            chosenStore,
            host,
            port,
            threads,
            queryBytes,
            spillFolder,
            allowedOrigins,
            cluster.options(host, threads),
            !noUpkeep)
        .stoppingJobsAfter(Duration.ofSeconds(jobTimeoutSeconds))
        .allowing(bucket.locations(locations()))
        .guarded(access.options());
  }

  private List<Address> locations() {
    return allowedLocations.stream()
        .map(
            place ->
                BucketFlags.URL.matcher(place).matches()
                    ? Address.parse(place)
                    : Address.of(Path.of(place)))
        .toList();
  }

  static int checkPort(String flag, int port) {
    checkRange(flag, port, 0, MAX_PORT);
    return port;
  }

  private static void checkRange(String flag, int value, int least, int most) {
    if (value < least || value > most) {
      throw FreshetException.invalid(
          flag + " must be from " + least + " to " + most + ", not " + value);
    }
  }
}
