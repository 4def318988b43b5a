package dev.freshet.loadtests.process;

import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// Servers that share one directory store. A cluster of one is a plain, unclustered server.
public final class Cluster implements AutoCloseable {
  private static final Duration JOIN_PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(100);

  private final List<Server> servers = new ArrayList<>();

  private Cluster() {}

  /// Starts the servers, each with `flags`, and waits until the first knows them all.
  public static Cluster start(int nodes, Path store, List<String> flags)
      throws IOException, InterruptedException {
    Cluster cluster = new Cluster();
    try {
      if (nodes == 1) {
        cluster.servers.add(Server.serve(store, flags));
      } else {
        cluster.form(nodes, store, flags);
      }
      return cluster;
    } catch (IOException | InterruptedException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private void form(int nodes, Path store, List<String> flags)
      throws IOException, InterruptedException {
    List<String> members = new ArrayList<>();
    while (servers.size() < nodes) {
      String port = String.valueOf(freePort());
      List<String> joining = new ArrayList<>(flags);
      joining.addAll(List.of("--cluster-port", port));
      if (!members.isEmpty()) {
        joining.addAll(List.of("--join", String.join(",", members)));
      }
      servers.add(Server.serve(store, joining));
      members.add("127.0.0.1:" + port);
    }
    for (long polls = JOIN_PATIENCE.dividedBy(POLL); gateway().nodeCount() < nodes; polls--) {
      if (polls == 0) {
        throw new IOException("Only %d of %d nodes joined".formatted(gateway().nodeCount(), nodes));
      }
      Thread.sleep(POLL);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public List<Server> servers() {
    return List.copyOf(servers);
  }

  /// The client of the server that takes the queries.
  public Client gateway() {
    return servers.getFirst().client();
  }

  @Override
  public void close() {
    servers.reversed().forEach(Server::close);
  }
}
