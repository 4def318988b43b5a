package dev.freshet.server.api.grpc;

import dev.freshet.server.TestNode;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/// Two nodes that share nothing but a store, as do a node and the one that restarts after it.
abstract class WithGateways {
  @TempDir static Path store;
  static TestNode node;
  static StorageClient first;
  static StorageClient second;
  private static TestNode other;
  static Vertx vertx;

  @BeforeAll
  static void start() {
    vertx = Vertx.vertx();
    node = new TestNode(vertx, store);
    other = new TestNode(vertx, store);
    first = new StorageClient(vertx, node);
    second = new StorageClient(vertx, other);
  }

  @AfterAll
  static void stop() {
    other.close();
    node.close();
    vertx.close().await();
  }
}
