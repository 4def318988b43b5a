package dev.freshet.golden;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.cluster.membership.ClusterOptions;
import dev.freshet.cluster.membership.Role;
import dev.freshet.server.Node;
import dev.freshet.server.NodeOptions;
import dev.freshet.server.StoreOptions;
import dev.freshet.storage.spill.SpillSpace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Real nodes in this JVM, on one store. They take requests in turn.
final class Deployment implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final long QUERY_MEMORY_BYTES = 256L << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<Node> nodes = new ArrayList<>();
  private final JsonNode settings;
  private int requests;

  /// Starts a node alone, or a cluster if `size` is more than one. Every query has `settings`.
  Deployment(Path store, int size, int threads, String settings) throws IOException {
    this.settings = JSON.readTree(settings);
    List<String> members = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int port = freePort();
      ClusterOptions cluster =
          size == 1 ? null : new ClusterOptions(HOST, port, members, Role.ALL, threads);
      NodeOptions options =
          new NodeOptions(
              new StoreOptions.Directory(store),
              HOST,
              0,
              threads,
              QUERY_MEMORY_BYTES,
              SpillSpace.defaultFolder(),
              List.of(),
              cluster,
              false);
      nodes.add(Node.start(options).await());
      members.add(HOST + ":" + port);
    }
  }

  Reply send(String dataset, String sql, ObjectNode params) throws Exception {
    ObjectNode query = JSON.createObjectNode().put("type", "query").put("id", "q").put("sql", sql);
    query.put("dataset", dataset).put("partialIntervalMs", 0).set("params", params);
    query.set("settings", settings);
    Node node = nodes.get(requests++ % nodes.size());
    HttpRequest request =
        HttpRequest.newBuilder(node.address().resolve("/v1/query"))
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(query.toString()))
            .build();
    // The request's own timeout would cover only the headers.
    String body = http.sendAsync(request, BodyHandlers.ofString()).get(30, TimeUnit.SECONDS).body();
    return new Reply(JSON.readerFor(JsonNode.class).<JsonNode>readValues(body).readAll());
  }

  @Override
  public void close() {
    http.shutdownNow();
    nodes.reversed().forEach(node -> node.close().await());
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
