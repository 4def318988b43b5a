package dev.freshet.server;

import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Gives each test class that extends it a node of its own, on an empty store.
@ExtendWith(VertxExtension.class)
public abstract class WithNode {
  @TempDir protected static Path store;
  protected static TestNode node;

  @BeforeAll
  protected static void startNode(Vertx vertx) {
    node = new TestNode(vertx, store);
  }

  @AfterAll
  protected static void stopNode() {
    node.close();
  }
}
