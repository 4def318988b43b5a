package dev.freshet.server.api.stream;

import static dev.freshet.server.api.stream.SocketClient.message;
import static dev.freshet.server.api.stream.SocketClient.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveQueryTest extends WithNode {
  private SocketClient client;

  @BeforeEach
  void connect(Vertx vertx) {
    node.run(
        """
        CREATE OR REPLACE TABLE d.t PARTITION BY RANGE_BUCKET(p, GENERATE_ARRAY(0, 10, 1)) AS
        SELECT MOD(n, 4) AS p, n FROM UNNEST(GENERATE_ARRAY(1, 1000)) n
        """);
    client = new SocketClient(vertx, node);
  }

  @AfterEach
  void disconnect() {
    client.close();
    node.awaitIdle();
  }

  private List<JsonNode> subscribe(String sql) throws InterruptedException {
    client.send(query("q", sql).put("live", true));
    return client.rest();
  }

  /// Compaction may bring rounds with the answer unchanged.
  private List<JsonNode> roundWith(String answer) throws InterruptedException {
    List<JsonNode> round;
    do {
      round = client.rest();
    } while (!TestNode.answer(round).equals(answer));
    return round;
  }

  @Test
  void roundsAreNumberedAndEachEqualsAFreshRun() throws InterruptedException {
    String sql =
        "SELECT MOD(n, 3) g, COUNT(*), SUM(n), MAX(n), COUNT(DISTINCT p) FROM d.t GROUP BY g ORDER"
            + " BY g";
    List<JsonNode> first = subscribe(sql);
    assertThat(first).map(SocketClient::type).containsExactly("schema", "rows", "done");
    assertThat(first).allMatch(frame -> frame.path("round").asInt() == 1);

    for (String change :
        List.of(
            "INSERT d.t VALUES (7, 5000)",
            "DELETE d.t WHERE n > 900",
            "UPDATE d.t SET n = -n WHERE p = 2",
            "CREATE OR REPLACE TABLE d.t AS SELECT 1 AS p, 2 AS n",
            "TRUNCATE TABLE d.t")) {
      node.run(change);
      assertThat(roundWith(node.answer(sql)))
          .allMatch(frame -> frame.path("round").asInt() > 1 && !frame.has("fields"));
    }
    client.send(message("cancel", "q"));
    assertThat(roundWith("stopped: Job execution was cancelled: the client asked to stop"))
        .isNotEmpty();
  }

  @Test
  void anAggregateScansOnlyWhatHasChanged() throws InterruptedException {
    subscribe("SELECT SUM(n) FROM d.t");

    node.run("INSERT d.t VALUES (7, 1), (7, 2)");

    assertThat(roundWith("[[\"500503\"]]").getLast().at("/stats/rowsScanned").asLong())
        .isLessThan(1000);
  }

  @Test
  void aChangeToAJoinedTableOrAViewCounts() throws InterruptedException {
    node.run("CREATE TABLE d.keep AS SELECT 1 AS p; CREATE VIEW d.v AS SELECT * FROM d.keep");
    assertThat(TestNode.answer(subscribe("SELECT COUNT(*) FROM d.t JOIN d.v USING (p)")))
        .isEqualTo("[[\"250\"]]");

    node.run("INSERT d.keep VALUES (2)");
    roundWith("[[\"500\"]]");
    node.run("CREATE OR REPLACE VIEW d.v AS SELECT 9 AS p");
    roundWith("[[\"0\"]]");
  }

  @Test
  void newColumnsBringANewSchemaAndADroppedTableAnError() throws InterruptedException {
    subscribe("SELECT * FROM d.t WHERE n = 1");

    node.run("ALTER TABLE d.t ADD COLUMN note STRING");
    assertThat(roundWith("[[\"1\",\"1\",null]]").getFirst().path("fields")).hasSize(3);
    node.run("DROP TABLE d.t");
    assertThat(TestNode.answer(client.rest())).startsWith("notFound");
  }

  @Test
  void aWriteThroughAnotherProcessIsSeen(Vertx vertx, @TempDir Path store)
      throws InterruptedException {
    try (TestNode reader = new TestNode(vertx, store);
        TestNode writer = new TestNode(vertx, store);
        SocketClient watcher = new SocketClient(vertx, reader)) {
      writer.run("CREATE TABLE d.u (n INT64)");
      assertThat(watcher.answer(query("q", "SELECT n FROM d.u").put("live", true))).isEqualTo("[]");

      writer.run("INSERT d.u VALUES (4)");

      assertThat(TestNode.answer(watcher.rest())).isEqualTo("[[\"4\"]]");
    }
  }

  @Test
  void whatCannotBeWatchedIsRefused() throws InterruptedException {
    assertThat(TestNode.answer(subscribe("DELETE d.t WHERE TRUE")))
        .isEqualTo("invalid: A live query must be a single SELECT");
    assertThat(TestNode.answer(subscribe("SELECT * FROM d.INFORMATION_SCHEMA.TABLES")))
        .startsWith("notImplemented")
        .contains("INFORMATION_SCHEMA");
  }
}
