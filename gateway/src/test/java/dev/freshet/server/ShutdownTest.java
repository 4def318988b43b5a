package dev.freshet.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.json.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(VertxExtension.class)
class ShutdownTest {
  private static final String REST = "/bigquery/v2/projects/local/";

  @TempDir Path store;

  @Test
  void aRunningJobEndsWhileNewOnesAreRefused(Vertx vertx) {
    try (TestNode node = new TestNode(vertx, store)) {
      node.run("CREATE TABLE d.go (n INT64); CREATE TABLE d.done (n INT64)");
      var script =
          inBackground(
              node,
              "WHILE NOT EXISTS (SELECT 1 FROM d.go) DO SET @@time_zone = 'UTC'; END WHILE;"
                  + " INSERT d.done VALUES (7); SELECT n FROM d.done",
              false);
      var live = inBackground(node, "SELECT COUNT(*) FROM d.done", true);
      await().until(() -> node.metric("freshet_jobs_running") == 2);

      Future<Void> closed = node.close(Duration.ofMinutes(2));
      await().until(() -> node.get("/readyz").status() == 503);
      assertThat(node.post(REST + "queries", "{\"query\":\"SELECT 1\"}").error())
          .startsWith("503 backendError: The server is shutting down");
      assertThat(node.metric("freshet_jobs_refused_total")).isOne();
      node.post(REST + "datasets/d/tables/go/insertAll", "{\"rows\":[{\"json\":{\"n\":1}}]}");

      assertThat(TestNode.answer(script.join())).isEqualTo("[[\"7\"]]");
      closed.await();
      assertThat(TestNode.answer(live.join())).startsWith("stopped").contains("shutting down");
    }
  }

  @Test
  void aJobThatOutlastsTheGraceIsStopped(Vertx vertx) {
    try (TestNode node = new TestNode(vertx, store)) {
      node.run(TestNode.CREATE_BIG);
      var endless = inBackground(node, TestNode.ENDLESS, false);
      node.awaitBusy();
      node.close(Duration.ofMillis(1)).await();
      assertThat(TestNode.answer(endless.join())).startsWith("stopped").contains("shutting down");
    }
  }

  private static CompletableFuture<List<JsonNode>> inBackground(
      TestNode node, String sql, boolean live) {
    JsonNode message = Json.object().put("sql", sql).put("partials", false).put("live", live);
    return CompletableFuture.supplyAsync(
        () -> node.post("/v1/query", message).lines(), work -> new Thread(work).start());
  }
}
