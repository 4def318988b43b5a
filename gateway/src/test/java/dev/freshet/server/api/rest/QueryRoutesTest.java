package dev.freshet.server.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.TestNode.Response;
import dev.freshet.server.WithNode;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.json.Json;
import io.vertx.core.http.HttpMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryRoutesTest extends WithNode {
  private static final String API = "/bigquery/v2/projects/local/";

  @BeforeAll
  static void createBigTable() {
    node.run(TestNode.CREATE_BIG);
  }

  @Test
  void createsADatasetOnce() {
    String dataset = "{\"datasetReference\":{\"datasetId\":\"made\"},\"labels\":{\"a\":\"b\"}}";
    assertThat(node.post(API + "datasets", dataset).json().at("/labels/a").asText()).isEqualTo("b");
    assertThat(node.answer("CREATE TABLE made.t (n INT64)")).isEqualTo("[]");
    assertThat(node.post("/projects/local/datasets", dataset).error()).startsWith("409 duplicate");
  }

  @Test
  void encodesRowsAndSchemasAsBigQueryDoes() {
    JsonNode page =
        query(
                request(
                    """
                    SELECT 1.5 AS f, TRUE AS b, TIME '01:02:00' AS t,
                      DATETIME '2026-01-31 10:00:00.5' AS dt, NULL AS n, [STRUCT('x')] AS a
                    """))
            .json();
    assertThat(page.path("rows").toString())
        .isEqualTo(
            """
            [{"f":[{"v":"1.5"},{"v":"true"},{"v":"01:02:00"},{"v":"2026-01-31T10:00:00.500000"},\
            {"v":null},{"v":[{"v":{"f":[{"v":"x"}]}}]}]}]\
            """);
    assertThat(page.at("/schema/fields").findValuesAsText("type"))
        .containsExactly("FLOAT", "BOOLEAN", "TIME", "DATETIME", "INTEGER", "RECORD", "STRING");
    assertThat(page.at("/schema/fields/5/mode").asText()).isEqualTo("REPEATED");
    assertThat(page.at("/schema/fields/5/fields/0/name").asText()).isEqualTo("_field_1");
    assertThat(page.has("errors")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "prettyPrint=false, -0.500000",
    "formatOptions.useInt64Timestamp=true, -500000",
    "formatOptions.useInt64Timestamp=True, -500000",
    "formatOptions.timestampOutputFormat=ISO8601_STRING, 1969-12-31T23:59:59.500000Z",
  })
  void aTimestampHasThreeEncodings(String option, String text) {
    String id = jobId(query(request("SELECT TIMESTAMP '1969-12-31 23:59:59.5+00'")));
    assertThat(cells(node.get(API + "queries/" + id + "?" + option).json())).containsExactly(text);
  }

  @Test
  void aJobListsItsStages() {
    String id = jobId(query(request("SELECT n FROM d.big WHERE MOD(n, 100000) = 0")));
    JsonNode plan = node.get(API + "jobs/" + id).json().at("/statistics/query/queryPlan");
    assertThat(plan.findValuesAsText("name")).containsExactly("S00: Input", "S01: Output");
    assertThat(plan.findValuesAsText("recordsRead")).containsExactly("1000000", "10");
    assertThat(plan.findValuesAsText("recordsWritten")).containsExactly("10", "10");
    assertThat(plan.at("/1/inputStages").toString()).isEqualTo("[\"0\"]");
    assertThat(plan.at("/0/readMsAvg").textValue()).containsOnlyDigits();
  }

  @Test
  void pagesAddUpToTheResult() {
    Response poll =
        query(request("SELECT n FROM d.big WHERE n < 10000 ORDER BY n").put("maxResults", 0));
    assertThat(poll.json().has("rows")).isFalse();
    assertThat(poll.json().path("totalRows").asText()).isEqualTo("10000");

    String results = API + "queries/" + jobId(poll);
    List<String> all = new ArrayList<>();
    JsonNode page = poll.json();
    while (page.has("pageToken")) {
      page =
          node.get(results + "?maxResults=3000&pageToken=" + page.path("pageToken").asText())
              .json();
      assertThat(cells(page)).hasSize(Math.min(3000, 10_000 - all.size()));
      all.addAll(cells(page));
    }
    assertThat(all).isEqualTo(IntStream.range(0, 10_000).mapToObj(Integer::toString).toList());
    assertThat(cells(node.get(results + "?startIndex=9999").json())).containsExactly("9999");
    assertThat(cells(node.get(results + "?startIndex=20000").json())).isEmpty();
    assertThat(node.get(results + "?pageToken=x").error()).startsWith("400 invalid");
  }

  @Test
  void takesParametersADefaultDatasetAndATimeZone() {
    String request =
        """
        {"query":"SELECT n + @s.k, ARRAY_LENGTH(@none), DATE(@t) FROM big WHERE n IN UNNEST(@ns)",
         "defaultDataset":{"datasetId":"d"},
         "connectionProperties":[{"key":"time_zone","value":"Asia/Tokyo"}],
         "queryParameters":[
          {"name":"ns","parameterType":{"type":"ARRAY","arrayType":{"type":"integer"}},
           "parameterValue":{"arrayValues":[{"value":7},{"value":"-1"}]}},
          {"name":"none","parameterType":{"type":"ARRAY","arrayType":{"type":"STRING"}},
           "parameterValue":{}},
          {"name":"t","parameterType":{"type":"TIMESTAMP"},
           "parameterValue":{"value":"2026-01-31 20:00:00+00:00"}},
          {"name":"s",
           "parameterType":{"type":"STRUCT","structTypes":[{"name":"k","type":{"type":"INT64"}}]},
           "parameterValue":{"structValues":{"k":{"value":"100"}}}}]}
        """;
    assertThat(cells(query(request).json())).containsExactly("107", "0", "2026-02-01");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"TABLE d.t1 (n INT64)", "TABLE d.t2 AS SELECT 1 n", "VIEW d.v AS SELECT 1 n"})
  void aCreateAnswersWithItsColumnsAndNoRows(String definition) {
    JsonNode page = query(request("CREATE " + definition)).json();
    assertThat(page.path("schema").findValuesAsText("name")).containsExactly("n");
    assertThat(cells(page)).isEmpty();
  }

  @Test
  void aRequestIdMakesAWriteHappenOnce() {
    node.run("CREATE TABLE d.once (n INT64)");
    ObjectNode insert = request("INSERT d.once VALUES (1), (2)").put("requestId", "r");
    assertThat(query(insert).json().path("numDmlAffectedRows").asText()).isEqualTo("2");
    assertThat(query(insert).json().path("numDmlAffectedRows").asText()).isEqualTo("2");
    assertThat(cells(query(insert.put("query", "SELECT COUNT(*) FROM d.once")).json()))
        .containsExactly("2");
  }

  @Test
  void aJobIsReportedBackAndKeepsItsId() {
    String job =
        """
        {"jobReference":{"jobId":"mine","location":"EU"},
         "configuration":{"labels":{"team":"a"},"query":{"query":"SELECT 1","priority":"BATCH"}}}
        """;
    assertThat(node.post(API + "jobs", job).status()).isEqualTo(200);
    assertThat(cells(node.get(API + "queries/mine").json())).containsExactly("1");
    JsonNode done = node.get(API + "jobs/mine").json();
    assertThat(
            Stream.of(
                    "/jobReference/location",
                    "/configuration/labels/team",
                    "/configuration/query/priority",
                    "/status/state",
                    "/statistics/query/statementType")
                .map(pointer -> done.at(pointer).asText()))
        .containsExactly("EU", "a", "BATCH", "DONE", "SELECT");
    assertThat(node.post(API + "jobs", job).error()).startsWith("409 duplicate");
    assertThat(node.get("/bigquery/v2/projects/other/jobs/mine").error())
        .startsWith("404 notFound");
  }

  @Test
  void aFailedJobIsA200AndItsResultsAreTheError() {
    Response job =
        node.post(API + "jobs", "{\"configuration\":{\"query\":{\"query\":\"SELECT x\"}}}");
    assertThat(job.status()).isEqualTo(200);
    assertThat(node.get(API + "queries/" + jobId(job)).error())
        .startsWith("400 invalidQuery: Unrecognized name: x");
    assertThat(
            node.get(API + "jobs/" + jobId(job)).json().at("/status/errorResult/reason").asText())
        .isEqualTo("invalidQuery");
  }

  @Test
  void aJobCanBeCancelledOrTimeOut() {
    Response running = query(request(TestNode.ENDLESS).put("timeoutMs", 1));
    assertThat(running.json().path("jobComplete").asBoolean(true)).isFalse();
    node.awaitBusy();
    assertThat(node.post(API + "jobs/" + jobId(running) + "/cancel", "").status()).isEqualTo(200);
    assertThat(node.get(API + "queries/" + jobId(running)).error()).startsWith("400 stopped");
    assertThat(query(request(TestNode.ENDLESS).put("jobTimeoutMs", "50")).error())
        .startsWith("400 stopped")
        .contains("timed out");
    node.awaitIdle();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          queries  | {"query":"SELECT 1","useLegacySql":true}      | notImplemented | legacy SQL
          queries  | {"query":"SELECT 1","connectionProperties":[{"key":"service_account"}]} | notImplemented | service_account
          queries  | {"query":"SELECT 1","queryParameters":{}}     | invalid        | queryParameters
          queries  | {"query":"SELECT 1","labels":[1]}             | invalid        | labels
          queries  | {"query":1}                                   | invalid        | query
          queries  | {"query":                                     | invalid        | JSON
          jobs     | {}                                            | invalid        | configuration
          jobs     | {"configuration":{"query":7}}                 | invalid        | configuration.query
          jobs     | {"configuration":{"load":{}}}                 | invalid        | destinationTable
          datasets | {"datasetReference":{"datasetId":"a b"}}      | invalid        | a b
          """)
  void refusesByName(String route, String body, String reason, String name) {
    assertThat(node.post(API + route, body).error())
        .startsWith("400 " + reason + ":")
        .contains(name);
  }

  @Test
  void readsGzipWithinTheLimit() throws IOException {
    assertThat(cells(postGzip(gzip(request("SELECT 4"))).json())).containsExactly("4");
    assertThat(postGzip(gzip(request(" ".repeat(RequestLimit.MAX_BYTES)))).error())
        .contains("larger than 10 MiB");
    assertThat(postGzip("{}".getBytes(UTF_8)).error()).startsWith("400 invalid").contains("gzip");
  }

  private static Response postGzip(byte[] body) {
    return node.send(HttpMethod.POST, API + "queries", Map.of("Content-Encoding", "gzip"), body);
  }

  private static byte[] gzip(JsonNode json) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(Json.bytes(json));
    }
    return bytes.toByteArray();
  }

  private static ObjectNode request(String sql) {
    return Json.object().put("query", sql).put("useLegacySql", false).put("dryRun", false);
  }

  private static Response query(Object request) {
    return node.post(API + "queries", request);
  }

  private static String jobId(Response reply) {
    return reply.json().requiredAt("/jobReference/jobId").asText();
  }

  private static List<String> cells(JsonNode page) {
    assertThat(page.path("jobComplete").asBoolean()).as("%s", page).isTrue();
    return page.path("rows").findValuesAsText("v");
  }
}
