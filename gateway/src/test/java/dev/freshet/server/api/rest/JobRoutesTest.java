package dev.freshet.server.api.rest;

import static dev.freshet.server.api.rest.JobClient.API;
import static dev.freshet.server.api.rest.JobClient.cells;
import static dev.freshet.server.api.rest.JobClient.id;
import static dev.freshet.server.api.rest.JobClient.json;
import static dev.freshet.server.api.rest.JobClient.outcome;
import static dev.freshet.server.api.rest.JobClient.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import dev.freshet.server.json.Json;
import dev.freshet.storage.blob.DirectoryStore;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Records, results, dry runs and limits.
class JobRoutesTest extends WithNode {
  private final JobClient jobs = new JobClient(node);

  @BeforeAll
  static void createTable() {
    node.run(
        """
        CREATE TABLE d.t PARTITION BY day AS
        SELECT DATE '2026-01-01' + MOD(n, 4) AS day, n FROM UNNEST(GENERATE_ARRAY(1, 100)) n;
        CREATE VIEW d.v AS SELECT * FROM d.t
        """);
  }

  @Test
  void aRecordAndItsRowsOfEveryTypeOutlastARestart(Vertx vertx, @TempDir Path own) {
    String sql =
        """
        SELECT -0.0 a, CAST('nan' AS FLOAT64) b, 1 / 3 c, NUMERIC '1.000000001' d, FROM_HEX('00ff') e,\
         TIMESTAMP '0001-01-01 00:00:00.000001' f, TIME '01:02:03.4' g, DATETIME '9999-12-31' h,\
         [STRUCT(TRUE AS x, ['é'] AS y)] i, CAST(NULL AS STRUCT<z DATE>) j, CAST('1e-38' AS BIGNUMERIC) k,\
         CAST('1-2 3 4:5:6.7' AS INTERVAL) l, JSON 'null' m\
        """;
    JsonNode job;
    JsonNode page;
    try (var first = new TestNode(vertx, own)) {
      job = new JobClient(first).query(sql, "");
      page = new JobClient(first).results(job);
    }
    assertThat(outcome(job)).isEqualTo("done");
    try (var second = new TestNode(vertx, own)) {
      assertThat(new JobClient(second).results(job)).isEqualTo(page);
      assertThat(second.get(API + "jobs/" + id(job)).json().path("statistics"))
          .isEqualTo(job.path("statistics"));
    }
  }

  @Test
  void theIdOfAWriteIsInTheStoreByTheTimeItIsAnswered() {
    String id = id(jobs.query("CREATE TABLE d.once (n INT64)", ""));

    var files = new DirectoryStore(store);
    assertThat(files.list("jobs/records/"))
        .anyMatch(key -> new String(files.read(key).orElse(new byte[0]), UTF_8).contains(id));
  }

  @Test
  void aStreamedQueryHasARecordButNoStoredRows() {
    String id = node.frames("SELECT SUM(n) FROM d.v").getFirst().path("jobId").asText();

    JsonNode job = node.get(API + "jobs/" + id).json();
    assertThat(job.at("/statistics/totalBytesProcessed").asText()).isEqualTo("800");
    assertThat(job.at("/statistics/query/referencedTables").findValuesAsText("tableId"))
        .containsExactly("t");
    assertThat(job.path("user_email").asText()).isEqualTo("anonymous");
    assertThat(node.get(API + "queries/" + id).error()).startsWith("404").contains("streamed");
  }

  @Test
  void aResultIsATableThatAnythingCanRead() {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      JsonNode job = jobs.query("SELECT MOD(n, 2) AS m FROM d.t WHERE n < 6 ORDER BY n", "");
      names.add(job.at("/configuration/query/destinationTable/tableId").asText());
    }
    String path = API + "datasets/_results/tables/" + names.getFirst();

    assertThat(cells(node.get(path + "/data").json())).containsExactly("1", "0", "1", "0", "1");
    assertThat(node.get(path).json().path("numRows").asText()).isEqualTo("5");
    assertThat(
            node.answer(
                "SELECT COUNT(*) FROM _results.%s, _results.%s, _results.%s"
                    .formatted(names.toArray())))
        .isEqualTo("[[\"125\"]]");
  }

  @Test
  void listsFiltersPagesAndDeletes() {
    String api = "/bigquery/v2/projects/listed/";
    for (String id : List.of("a", "b", "c")) {
      node.post(
          api + "jobs",
          json("{`jobReference`:{`jobId`:`%s`},`configuration`:{`query`:{`query`:`SELECT 1`}}}")
              .formatted(id));
      node.get(api + "queries/" + id);
    }

    JsonNode first =
        node.get(api + "jobs?maxResults=2&stateFilter=done&stateFilter=running").json();
    assertThat(first.findValuesAsText("jobId")).containsExactly("c", "b");
    assertThat(first.findValue("configuration")).isNull();
    JsonNode last =
        node.get(api + "jobs?projection=full&pageToken=" + first.path("nextPageToken").asText())
            .json();
    assertThat(last.findValuesAsText("jobId")).containsExactly("a");
    assertThat(last.at("/jobs/0/configuration/query/query").asText()).isEqualTo("SELECT 1");
    assertThat(last.has("nextPageToken")).isFalse();
    for (String none : List.of("stateFilter=running", "maxCreationTime=1", "parentJobId=a")) {
      assertThat(node.get(api + "jobs?" + none).json().has("jobs")).as(none).isFalse();
    }
    assertThat(node.get(api + "jobs?stateFilter=over").error()).contains("stateFilter");

    node.send(HttpMethod.DELETE, api + "jobs/b/delete", Map.of(), new byte[0]);
    assertThat(node.get(api + "jobs").json().findValuesAsText("jobId")).containsExactly("c", "a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT n FROM d.v WHERE day = '2026-01-02'  | SELECT                 | 400 | n
          SELECT ERROR('never') AS e FROM d.t         | SELECT                 | 0   | e
          INSERT d.t SELECT day, n FROM d.t           | INSERT                 | 1600 |
          UPDATE d.t SET n = 0 WHERE TRUE             | UPDATE                 |     |
          TRUNCATE TABLE d.t                          | TRUNCATE_TABLE         | 0   |
          CREATE TABLE d.never AS SELECT n FROM d.t   | CREATE_TABLE_AS_SELECT | 800 | n
          ALTER TABLE d.t RENAME TO never             | ALTER_TABLE            | 0   |
          DROP SCHEMA d CASCADE                       | DROP_SCHEMA            | 0   |
          SELECT n FROM d.t; DROP TABLE d.t; SELECT x | SCRIPT                 | 800 |
          """)
  void aDryRunReportsAndChangesNothing(String sql, String type, String bytes, String column) {
    int recorded = node.get(API + "jobs?maxResults=1000").json().path("jobs").size();
    JsonNode job = jobs.insert("`dryRun`:true,`query`:{`query`:`%s`}".formatted(sql)).json();

    JsonNode statistics = job.at("/statistics/query");
    assertThat(statistics.path("statementType").asText()).as("%s", job).isEqualTo(type);
    assertThat(statistics.path("totalBytesProcessed").asText())
        .matches(bytes == null ? "[1-9].*" : bytes);
    assertThat(statistics.at("/schema/fields/0/name").textValue()).isEqualTo(column);
    assertThat(node.get(API + "jobs?maxResults=1000").json().path("jobs")).hasSize(recorded);
    assertThat(node.answer("SELECT SUM(n) FROM d.t")).isEqualTo("[[\"5050\"]]");
    assertThat(node.answer("SELECT 1 FROM d.never")).startsWith("notFound");
  }

  @Test
  void aDryRunFailsAsTheJobWouldAndLeavesADestinationAlone() {
    assertThat(jobs.insert("`dryRun`:true,`query`:{`query`:`CREATE TABLE d.t (n INT64)`}").error())
        .startsWith("409 duplicate");
    String overwrite = ",`writeDisposition`:`WRITE_TRUNCATE`,`destinationTable`:" + table("d.t");
    for (String sql : List.of("SELECT day FROM d.t", "SELECT day FROM d.t ORDER BY n")) {
      assertThat(
              outcome(
                  jobs.insert("`dryRun`:true,`query`:{`query`:`%s`%s}".formatted(sql, overwrite))
                      .json()))
          .isEqualTo("done");
    }
    assertThat(node.answer("SELECT SUM(n) FROM d.t")).isEqualTo("[[\"5050\"]]");
  }

  @Test
  void aStreamedDryRunGivesTheSchemaBytesAndPartitions() {
    String sql = "SELECT n FROM d.t WHERE day = '2026-01-02'";
    List<JsonNode> frames =
        node.post("/v1/query", Json.object().put("sql", sql).put("dryRun", true)).lines();

    assertThat(frames).map(frame -> frame.path("type").asText()).containsExactly("schema", "done");
    assertThat(Stream.of("bytesProcessed", "partitionsScanned", "partitionsTotal", "rowsScanned"))
        .map(name -> frames.getLast().path("stats").path(name).asInt())
        .containsExactly(400, 1, 4, 0);
  }

  @Test
  void theLimitOnBytesHoldsOverAScript() {
    String sum = "SELECT SUM(n) FROM d.t";
    assertThat(outcome(jobs.query(sum, ",`maximumBytesBilled`:`800`"))).isEqualTo("done");
    assertThat(outcome(jobs.query(sum, ",`maximumBytesBilled`:`799`")))
        .startsWith("bytesBilledLimitExceeded")
        .contains("800 or higher");
    assertThat(outcome(jobs.query(sum + "; DELETE d.t WHERE n > 0", ",`maximumBytesBilled`:`900`")))
        .startsWith("bytesBilledLimitExceeded");
    assertThat(node.answer(sum)).isEqualTo("[[\"5050\"]]");
  }

  @Test
  void statisticsSayWhatChanged() {
    JsonNode created = jobs.query("CREATE TABLE d.s AS SELECT n FROM d.t WHERE n < 4", "");
    assertThat(created.at("/statistics/query/ddlOperationPerformed").asText()).isEqualTo("CREATE");
    assertThat(created.at("/configuration/query/destinationTable/tableId").asText()).isEqualTo("s");

    String merge =
        "MERGE d.s USING (SELECT n FROM d.t WHERE n BETWEEN 2 AND 6) t ON s.n = t.n"
            + " WHEN MATCHED THEN UPDATE SET n = 0 WHEN NOT MATCHED THEN INSERT ROW"
            + " WHEN NOT MATCHED BY SOURCE THEN DELETE";
    JsonNode statistics = jobs.query(merge, "").at("/statistics/query");
    assertThat(statistics.path("dmlStats").toString())
        .isEqualTo(json("{`insertedRowCount`:`3`,`updatedRowCount`:`2`,`deletedRowCount`:`1`}"));
    assertThat(statistics.path("numDmlAffectedRows").asText()).isEqualTo("6");
    assertThat(statistics.path("referencedTables").findValuesAsText("tableId"))
        .containsExactlyInAnyOrder("s", "t");
  }
}
