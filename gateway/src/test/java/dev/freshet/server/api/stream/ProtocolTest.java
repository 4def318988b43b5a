package dev.freshet.server.api.stream;

import static dev.freshet.server.api.stream.SocketClient.message;
import static dev.freshet.server.api.stream.SocketClient.query;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.TestNode.Response;
import dev.freshet.server.WithNode;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.Json;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What messages mean, and how wrong ones are answered.
class ProtocolTest extends WithNode {
  private SocketClient client;

  @BeforeEach
  void connect(Vertx vertx) {
    client = new SocketClient(vertx, node);
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  @Test
  void aDryRunGivesTheStageGraphAndWhatEachScanPrunes() throws InterruptedException {
    node.run(
        """
        CREATE TABLE d.tens PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 30, 10))
        AS SELECT n FROM UNNEST(GENERATE_ARRAY(0, 29)) n
        """);
    client.send(
        """
        {"type":"query","id":"q","dryRun":true,
         "sql":"SELECT SUM(n) FROM d.tens WHERE n < 10 AND MOD(n, 2) = 0"}
        """);
    JsonNode plan = client.rest().getLast().at("/stats/plan");

    assertThat(plan.findValuesAsText("placement")).containsExactly("EVERY_SHARD", "MIXER");
    assertThat(plan.at("/1/inputs")).hasToString("[0]");
    assertThat(plan.at("/0/steps/0").asText()).isEqualTo("Scan tens [n]");
    assertThat(plan.at("/0/scan").toString())
        .contains("\"rows\":10,\"partitionsScanned\":1,\"partitionsTotal\":3");
    assertThat(plan.at("/0/scan/unpruned").findValuesAsText("filter"))
        .containsExactly("MOD(n, 2) = 0");
  }

  @Test
  void aBriefQuerySendsNoPartialAndIsBilledForTheTableAsItIsNow() {
    node.run(
        """
        CREATE TABLE d.brief PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 15000, 5000))
        AS SELECT n FROM UNNEST(GENERATE_ARRAY(0, 14999)) n
        """);
    String sql = "SELECT COUNTIF(MOD(n, 2) = 0) FROM d.brief";
    List<JsonNode> frames = node.frames(sql);
    assertThat(frames).map(SocketClient::type).containsExactly("schema", "rows", "done");
    assertThat(frames.getLast().at("/stats/bytesProcessed").asLong()).isEqualTo(8 * 15_000);

    node.run("DELETE d.brief WHERE n < 6000");
    frames = node.frames(sql);
    assertThat(frames.get(1).path("rows")).hasToString("[[\"4500\"]]");
    assertThat(frames.getLast().at("/stats/bytesProcessed").asLong()).isEqualTo(8 * 9_000);
    assertThat(frames.getLast().at("/stats/partitionsTotal").asLong()).isEqualTo(2);
  }

  @Test
  void sendsSchemaRowsAndDone() throws InterruptedException {
    client.send("{\"type\":\"auth\",\"token\":\"anything\"}");
    client.send(query("q", "SELECT 1 AS n, [STRUCT('é\"' AS s)] AS a"));
    List<JsonNode> frames = client.rest();
    assertThat(frames).map(SocketClient::type).containsExactly("schema", "rows", "done");
    assertThat(frames).allMatch(frame -> frame.path("id").asText().equals("q"));
    assertThat(frames.getFirst().path("fields").toString())
        .isEqualTo(
            """
            [{"name":"n","type":"INT64"},{"name":"a","type":"ARRAY<STRUCT<s STRING>>",\
            "fields":[{"name":"s","type":"STRING"}]}]\
            """);
    assertThat(TestNode.answer(frames)).isEqualTo("[[\"1\",[[\"é\\\"\"]]]]");
    assertThat(frames.getLast().at("/stats/totalRows").asLong()).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT64     | "-9223372036854775808"                    |
          INT64     | 9007199254740993                          | "9007199254740993"
          INT64     | null                                      |
          FLOAT64   | 0.1                                       |
          FLOAT64   | -0.0                                      |
          FLOAT64   | "NaN"                                     |
          FLOAT64   | "-Infinity"                               |
          NUMERIC   | 12345678901234567890.123456789            | "12345678901234567890.123456789"
          BOOL      | true                                      |
          STRING    | "a\\n'); DROP SCHEMA d; -- 🙂"            |
          BYTES     | "AP8="                                    |
          DATE      | "0001-01-01"                              |
          TIME      | "23:59:59.999999"                         |
          DATETIME  | "2026-01-31T10:00:00"                     |
          TIMESTAMP | "2026-01-31T10:00:00+01:00"               | "2026-01-31T09:00:00Z"
          ARRAY<STRUCT<a INT64, b ARRAY<BOOL>>> | [["1",[true]],[null,[]]] |
          """)
  void aParameterComesBackAsItWasSent(String type, String value, String canonical)
      throws InterruptedException {
    String message =
        """
        {"type":"query","id":"p","sql":"SELECT @x","params":{"X":{"type":"%s","value":%s}}}
        """
            .formatted(type, value);
    assertThat(client.answer(message))
        .isEqualTo("[[" + requireNonNullElse(canonical, value) + "]]");
  }

  @Test
  void takesPositionalParametersADatasetAndATimeZone() throws InterruptedException {
    node.run("CREATE SCHEMA other.e; CREATE TABLE other.e.t AS SELECT 5 AS n");
    ObjectNode message =
        query("q", "SELECT n - ?, DATE(?) FROM t")
            .put("dataset", "other.e")
            .put("timeZone", "Asia/Tokyo");
    ArrayNode parameters = message.putArray("params");
    parameters.addObject().put("type", "INT64").put("value", "2");
    parameters.addObject().put("type", "TIMESTAMP").put("value", "2026-01-31T20:00:00Z");
    assertThat(client.answer(message)).isEqualTo("[[\"3\",\"2026-02-01\"]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          not json                                                | invalid: Invalid JSON
          [1]                                                     | invalid: Invalid JSON
          {"id":"x"}                                              | invalid: Required field is missing: type
          {"type":"shout","id":"x"}                               | invalid: Invalid value for type
          {"type":"query","sql":"SELECT 1"}                       | invalid: Required field is missing: id
          {"type":"query","id":7,"sql":"SELECT 1"}                | invalid: Invalid value for id
          {"type":"query","id":"x"}                               | invalid: Required field is missing: sql
          {"type":"query","id":"x","sql":"SELECT 1","credit":-1}  | invalid: Invalid value for credit
          {"type":"query","id":"x","sql":"SELECT 1","datset":"d"} | invalid: Unknown field: datset
          {"type":"credit","id":"x"}                              | invalid: Invalid value for frames
          {"type":"query","id":"x","sql":"SELECT @p","params":{"p":{"type":"DATE","value":"soon"}}} | invalid: Query parameter @p:
          {"type":"query","id":"x","sql":"SELECT ?","params":[{"type":"BYTES","value":"*"}]} | invalid: Query parameter 1:
          """)
  void aWrongMessageIsRefusedAndTheSocketGoesOn(String message, String refusal)
      throws InterruptedException {
    assertThat(client.answer(message)).startsWith(refusal);
    assertThat(client.answer(query("x", "SELECT 2"))).isEqualTo("[[\"2\"]]");
  }

  @Test
  void aRunningQueryKeepsItsId() throws InterruptedException {
    client.send(query("q", "SELECT 1").put("credit", 0));
    client.next();
    assertThat(client.answer(query("q", "SELECT 2"))).startsWith("duplicate");
    assertThat(client.answer(message("credit", "q").put("frames", 1))).isEqualTo("[[\"1\"]]");
  }

  @Test
  void aSocketCarriesABoundedNumberOfQueries() throws InterruptedException {
    for (int i = 0; i < SocketSession.MAX_QUERIES; i++) {
      client.send(query("q" + i, "SELECT " + i).put("credit", 0));
    }
    for (int i = 0; i < SocketSession.MAX_QUERIES; i++) {
      assertThat(SocketClient.type(client.next())).isEqualTo("schema");
    }
    assertThat(client.answer(query("more", "SELECT 1"))).startsWith("rateLimitExceeded");
    assertThat(client.answer(message("credit", "q7").put("frames", 1))).isEqualTo("[[\"7\"]]");
    assertThat(client.answer(query("more", "SELECT 1"))).isEqualTo("[[\"1\"]]");
  }

  @Test
  void aNodeRunsABoundedNumberOfJobs(Vertx vertx) throws InterruptedException {
    String manyFrames = "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 30000)) n";
    List<SocketClient> holders = new ArrayList<>();
    for (int job = 0; job < JobService.MAX_RUNNING_JOBS; job++) {
      if (job % SocketSession.MAX_QUERIES == 0) {
        holders.add(new SocketClient(vertx, node));
      }
      holders.getLast().send(query("q" + job, manyFrames).put("credit", 0));
      assertThat(SocketClient.type(holders.getLast().next())).isEqualTo("schema");
    }
    assertThat(node.answer("SELECT 1")).startsWith("rateLimitExceeded");
    holders.forEach(SocketClient::close);
    node.awaitIdle();
    await().until(() -> node.answer("SELECT 1").equals("[[\"1\"]]"));
  }

  @Test
  void aLargeQueryIsNotOvertakenByItsCancel() throws InterruptedException {
    client.send(query("q", "SELECT 1 -- " + "x".repeat(500_000)).put("credit", 0));
    assertThat(client.answer(message("cancel", "q"))).startsWith("stopped");
  }

  @Test
  void aRequestOverTheLimitIsRefused() {
    ObjectNode huge = query("q", "SELECT 1 -- " + "x".repeat(RequestLimit.MAX_BYTES));
    assertThat(TestNode.answer(node.post("/v1/query", huge).lines()))
        .contains("larger than 10 MiB");
    client.send(huge);
    await().until(() -> Short.valueOf((short) 1009).equals(client.socket.closeStatusCode()));
  }

  @Test
  void overHttpAnEarlyErrorSetsTheStatus() {
    Response wrong = node.post("/v1/query", Json.object().put("sql", "SELECT 1,\n  nope"));
    assertThat(wrong.status()).isEqualTo(400);
    assertThat(wrong.json().path("reason").asText()).isEqualTo("invalidQuery");
    assertThat(wrong.json().path("line").asInt()).isEqualTo(2);
    assertThat(wrong.json().path("column").asInt()).isEqualTo(3);
    assertThat(node.post("/v1/query", query("q", "SELECT * FROM d.absent")).status())
        .isEqualTo(404);
    assertThat(node.post("/v1/query", "").status()).isEqualTo(400);

    Response late = node.post("/v1/query", query("q", "SELECT 1 / n FROM UNNEST([0]) n"));
    assertThat(late.status()).isEqualTo(200);
    assertThat(late.lines()).map(SocketClient::type).containsExactly("schema", "error");
  }
}
