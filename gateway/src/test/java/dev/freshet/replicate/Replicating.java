package dev.freshet.replicate;

import dev.freshet.cli.client.ApiClient;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.Warehouse;
import dev.freshet.server.TestNode;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// A node, and what a replicator needs to write to its datasets.
final class Replicating implements AutoCloseable {
  final TestNode node;
  final List<String> log = Collections.synchronizedList(new ArrayList<>());
  private final Vertx vertx = Vertx.vertx();
  private final ApiClient client;

  Replicating(Path store) {
    node = new TestNode(vertx, store);
    client = new ApiClient(URI.create("http://127.0.0.1:" + node.port()), "local", null);
  }

  /// Choices that stop on catching up. Flags are `resync=TABLE`, `resync-all`, `replay` and
  /// `verify`.
  static Choices once(String... flags) {
    List<String> all = List.of(flags);
    List<String> resync =
        all.stream()
            .filter(it -> it.startsWith("resync="))
            .map(it -> it.substring("resync=".length()))
            .toList();
    return new Choices(
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        resync,
        all.contains("resync-all"),
        all.contains("replay"),
        all.contains("verify"),
        true);
  }

  Sender claim(String dataset, Consumer<String> listener) {
    log.clear();
    return new Sender(
        new Warehouse(client, dataset), "s", "source", Duration.ZERO, listener.andThen(log::add));
  }

  /// A query's rows, with no quotes.
  String rows(String sql) {
    return node.answer(sql).replace("\"", "");
  }

  @Override
  public void close() {
    node.close();
    vertx.close().await();
  }
}
