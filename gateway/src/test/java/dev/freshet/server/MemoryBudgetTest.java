package dev.freshet.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Queries over a million rows, with 4 MiB each.
@ExtendWith(VertxExtension.class)
class MemoryBudgetTest {
  private static TestNode node;

  @BeforeAll
  static void start(Vertx vertx, @TempDir Path store) {
    node = new TestNode(vertx, store);
    node.run(TestNode.CREATE_BIG);
  }

  @AfterEach
  void nothingIsLeftCharged() {
    node.awaitIdle();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private static List<JsonNode> frames(String sql) {
    ObjectNode message = Json.object().put("sql", sql).put("partialIntervalMs", 0);
    message.putObject("settings").put("memoryBytes", 4 << 20);
    return node.post("/v1/query", message).lines();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT COUNT(*) FROM d.big a FULL JOIN d.big b ON a.n = b.n + 5             | 1000005
          SELECT COUNT(*) FROM d.big WHERE n NOT IN (SELECT n * 2 FROM d.big)         | 500000
          SELECT COUNT(*) FROM d.big a JOIN d.big b ON a.n = IF(b.n < 9e5, 0, b.n)    | 1000000
          SELECT SUM(c * c) FROM (SELECT COUNT(*) c FROM d.big GROUP BY DIV(n, 2))    | 2000000
          SELECT COUNT(DISTINCT DIV(n, 2)) FROM d.big                                 | 500000
          SELECT n FROM d.big ORDER BY n DESC LIMIT 1 OFFSET 900000                   | 99999
          """)
  void spillAndGiveTheRightAnswer(String sql, long answer) {
    List<JsonNode> frames = frames(sql);

    assertThat(TestNode.answer(frames)).isEqualTo("[[\"" + answer + "\"]]");
    assertThat(frames.getLast().at("/stats/spillBytes").asLong()).isPositive();
  }

  @Test
  void oneValueBeyondTheBudgetNamesTheSetting() {
    assertThat(TestNode.answer(frames("SELECT ARRAY_AGG(n) FROM d.big")))
        .startsWith("resourcesExceeded")
        .endsWith("the query may use 4 MiB; see the setting memoryBytes");
  }
}
