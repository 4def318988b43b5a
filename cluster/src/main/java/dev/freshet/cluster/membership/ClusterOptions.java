package dev.freshet.cluster.membership;

import java.util.List;

/// How a node joins a cluster.
///
/// @param host the one address that it listens on, and at which the others reach it
/// @param port its cluster port
/// @param join the cluster ports of other nodes, each as `HOST:PORT`
/// @param threads the size of its compute pool
public record ClusterOptions(
    String host, int port, List<String> join, Role role, int threads, BusOptions bus) {
  public ClusterOptions {
    join = List.copyOf(join);
  }

  /// With a bus in plain TCP, on any free port.
  public ClusterOptions(String host, int port, List<String> join, Role role, int threads) {
    this(host, port, join, role, threads, BusOptions.PLAIN);
  }
}
