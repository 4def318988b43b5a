package dev.freshet.server.api.stream;

import static dev.freshet.server.api.stream.SocketClient.query;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/// Admission control, as clients meet it.
class OverloadTest extends WithNode {
  private static final int RUNNING = 16;
  private static final int WAITING = 160;

  @Test
  void queriesWaitTheirTurnAndBeyondTheQueueAreRefused(Vertx vertx) throws InterruptedException {
    node.run("CREATE TABLE d.t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 100000)) n");
    List<SocketClient> queues = new ArrayList<>();
    try (SocketClient stalled = new SocketClient(vertx, node)) {
      for (int i = 0; i < RUNNING; i++) {
        stalled.send(query("q" + i, "SELECT x.n FROM d.t x, d.t y").put("credit", 0));
      }
      Awaitility.await().until(() -> node.metric("freshet_queries_running") == RUNNING);
      for (int i = 0; i <= WAITING; i++) {
        queues.add(new SocketClient(vertx, node));
        queues.getLast().send(query("q", "SELECT MAX(n + 1) FROM d.t"));
      }
      Awaitility.await().until(() -> queues.stream().anyMatch(SocketClient::hasEnded));
    }

    List<String> answers = new ArrayList<>();
    for (SocketClient client : queues) {
      try (client) {
        answers.add(TestNode.answer(client.rest()));
      }
    }
    assertThat(answers).filteredOn("[[\"100001\"]]"::equals).hasSize(WAITING);
    assertThat(answers).anyMatch(answer -> answer.startsWith("rateLimitExceeded"));
    node.awaitIdle();
  }
}
