package dev.freshet.loadtests.process;

import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/// Servers that share one store. A cluster of one is a plain, unclustered server.
public final class Cluster implements AutoCloseable {
  private static final Duration JOIN_PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(100);

  private final Store store;
  private final List<Server> servers = new CopyOnWriteArrayList<>();
  private final Map<Server, String> clusterAddresses = new ConcurrentHashMap<>();

  private Cluster(Store store) {
    this.store = store;
  }

  /// Starts the servers, each with `flags`, and waits until the first knows them all.
  public static Cluster start(int nodes, Path store, List<String> flags)
      throws IOException, InterruptedException {
    return start(nodes, Store.directory(store), flags);
  }

  public static Cluster start(int nodes, Store store, List<String> flags)
      throws IOException, InterruptedException {
    return start(store, Collections.nCopies(nodes, flags));
  }

  /// Starts a gateway that runs no shard, and then workers with `flags`.
  public static Cluster withWorkers(int workers, Path store, List<String> flags)
      throws IOException, InterruptedException {
    List<List<String>> nodes = new ArrayList<>(Collections.nCopies(workers, asWorker(flags)));
    nodes.addFirst(List.of("--role", "gateway"));
    return start(Store.directory(store), nodes);
  }

  private static List<String> asWorker(List<String> flags) {
    return Stream.concat(flags.stream(), Stream.of("--role", "worker")).toList();
  }

  private static Cluster start(Store store, List<List<String>> flagsOfEach)
      throws IOException, InterruptedException {
    Cluster cluster = new Cluster(store);
    try {
      for (List<String> flags : flagsOfEach) {
        cluster.servers.add(
            flagsOfEach.size() == 1 ? Server.serve(store, flags) : cluster.join(flags));
      }
      cluster.awaitNodes(flagsOfEach.size());
      return cluster;
    } catch (IOException | InterruptedException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private Server join(List<String> flags) throws IOException, InterruptedException {
    String port = String.valueOf(freePort());
    List<String> joining = new ArrayList<>(flags);
    joining.addAll(List.of("--cluster-port", port));
    if (!clusterAddresses.isEmpty()) {
      joining.addAll(List.of("--join", String.join(",", clusterAddresses.values())));
    }
    Server server = Server.serve(store, joining);
    clusterAddresses.put(server, "127.0.0.1:" + port);
    return server;
  }

  /// Ends a worker, if it has not ended, and starts another with `flags` in its place.
  public Server replace(Server worker, List<String> flags)
      throws IOException, InterruptedException {
    worker.close();
    clusterAddresses.remove(worker);
    Server successor = join(asWorker(flags));
    servers.set(servers.indexOf(worker), successor);
    return successor;
  }

  /// Waits until the gateway knows of this many nodes.
  public void awaitNodes(int nodes) throws IOException, InterruptedException {
    for (long polls = JOIN_PATIENCE.dividedBy(POLL); gateway().nodeCount() != nodes; polls--) {
      if (polls == 0) {
        throw new IOException(
            "The cluster has %d nodes, not %d".formatted(gateway().nodeCount(), nodes));
      }
      Thread.sleep(POLL);
    }
  }

  public static int freePort() throws IOException {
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
