package dev.freshet.server.api.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.json.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/// A blocking client of `/v1/stream`.
final class SocketClient implements AutoCloseable {
  private final WebSocketClient client;
  private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
  final WebSocket socket;

  SocketClient(Vertx vertx, TestNode node) {
    client =
        vertx.createWebSocketClient(
            new WebSocketClientOptions()
                .setMaxFrameSize(1 << 20)
                .setMaxMessageSize(1 << 20)
                .setClosingTimeout(0));
    socket = client.connect(node.port(), "127.0.0.1", "/v1/stream").await();
    socket.textMessageHandler(received::add);
  }

  static ObjectNode query(String id, String sql) {
    return message("query", id).put("sql", sql).put("partials", false);
  }

  static ObjectNode message(String type, String id) {
    return Json.object().put("type", type).put("id", id);
  }

  static String type(JsonNode frame) {
    return frame.path("type").asText();
  }

  void send(Object message) {
    socket.writeTextMessage(message.toString());
  }

  JsonNode next() throws InterruptedException {
    return TestNode.parse(requireNonNull(received.poll(30, TimeUnit.SECONDS), "no frame came"));
  }

  /// Whether a `done` or an `error` waits to be read.
  boolean hasEnded() {
    return received.stream().map(TestNode::parse).anyMatch(SocketClient::isLast);
  }

  private static boolean isLast(JsonNode frame) {
    return Set.of("done", "error").contains(type(frame));
  }

  /// The frames up to the next `done` or `error`.
  List<JsonNode> rest() throws InterruptedException {
    List<JsonNode> frames = new ArrayList<>();
    do {
      frames.add(next());
    } while (!isLast(frames.getLast()));
    return frames;
  }

  String answer(Object message) throws InterruptedException {
    send(message);
    return TestNode.answer(rest());
  }

  @Override
  public void close() {
    client.close().await();
  }
}
