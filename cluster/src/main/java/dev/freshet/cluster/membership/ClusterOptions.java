package dev.freshet.cluster.membership;

import java.util.List;

/// How a node joins a cluster.
///
/// @param host the one address that it listens on, and at which the others reach it
/// @param port its cluster port
/// @param join the cluster ports of other nodes, each as `HOST:PORT`
/// @param threads the size of its compute pool
public record ClusterOptions(String host, int port, List<String> join, Role role, int threads) {
  public ClusterOptions {
    join = List.copyOf(join);
  }
}
