package dev.freshet.server;

import dev.freshet.cluster.membership.ClusterOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How to run a node.
///
/// @param port 0 for any free one
/// @param threads the size of the compute pool
/// @param queryMemoryBytes what running queries may hold together
/// @param spillFolder where they put what does not fit
/// @param allowedOrigins the other sites whose pages may call this node
/// @param cluster absent for a node alone
/// @param upkeep whether it compacts and cleans up the datasets that it owns
/// @param jobTimeout the longest that any job but a live query may run
public record NodeOptions(
    StoreOptions store,
    String host,
    int port,
    int threads,
    long queryMemoryBytes,
    Path spillFolder,
    List<String> allowedOrigins,
    @Nullable ClusterOptions cluster,
    boolean upkeep,
    LocationOptions locations,
    Duration jobTimeout,
    AccessOptions access) {
  public static final Duration USUAL_JOB_TIMEOUT = Duration.ofHours(6);

  public NodeOptions {
    allowedOrigins = List.copyOf(allowedOrigins);
  }

  /// With no location allowed.
  public NodeOptions(
      StoreOptions store,
      String host,
      int port,
      int threads,
      long queryMemoryBytes,
      Path spillFolder,
      List<String> allowedOrigins,
      @Nullable ClusterOptions cluster,
      boolean upkeep) {
    this(
        store,
        host,
        port,
        threads,
        queryMemoryBytes,
        spillFolder,
        allowedOrigins,
        cluster,
        upkeep,
        LocationOptions.NONE,
        USUAL_JOB_TIMEOUT,
        AccessOptions.LOCAL);
  }

  public NodeOptions allowing(LocationOptions others) {
    return new NodeOptions(
        store,
        host,
        port,
        threads,
        queryMemoryBytes,
        spillFolder,
        allowedOrigins,
        cluster,
        upkeep,
        others,
        jobTimeout,
        access);
  }

  public NodeOptions stoppingJobsAfter(Duration timeout) {
    return new NodeOptions(
        store,
        host,
        port,
        threads,
        queryMemoryBytes,
        spillFolder,
        allowedOrigins,
        cluster,
        upkeep,
        locations,
        timeout,
        access);
  }

  public NodeOptions guarded(AccessOptions guard) {
    return new NodeOptions(
        store,
        host,
        port,
        threads,
        queryMemoryBytes,
        spillFolder,
        allowedOrigins,
        cluster,
        upkeep,
        locations,
        jobTimeout,
        guard);
  }
}
