package dev.freshet.server.api.rest;

import static dev.freshet.server.api.rest.JobClient.API;
import static dev.freshet.server.api.rest.JobClient.cells;
import static dev.freshet.server.api.rest.JobClient.id;
import static dev.freshet.server.api.rest.JobClient.json;
import static dev.freshet.server.api.rest.JobClient.outcome;
import static dev.freshet.server.api.rest.JobClient.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.WithNode;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Child jobs, sessions, transactions, routines and snapshots, through the REST API.
class ScriptRoutesTest extends WithNode {
  private final JobClient jobs = new JobClient(node);

  @Test
  void eachSqlStatementIsAChildJob() {
    JsonNode script =
        jobs.query(
            "DECLARE n DEFAULT 4; CREATE TEMP TABLE t AS SELECT n; SELECT n + 1 FROM t; BEGIN"
                + " SELECT 1 / 0; EXCEPTION WHEN ERROR THEN SELECT 6; END",
            "");
    List<JsonNode> children =
        node.get(API + "jobs?parentJobId=" + id(script))
            .json()
            .path("jobs")
            .valueStream()
            .toList()
            .reversed();

    assertThat(script.at("/statistics/numChildJobs").asInt()).isEqualTo(4);
    assertThat(children)
        .extracting(it -> it.at("/statistics/query/statementType").asText())
        .containsExactly("CREATE_TABLE_AS_SELECT", "SELECT", "", "SELECT");
    assertThat(cells(jobs.results(children.get(1)))).containsExactly("5");
    assertThat(outcome(children.get(2))).contains("division by zero");
    assertThat(cells(jobs.results(children.get(3)))).containsExactly("6");
    assertThat(cells(jobs.results(script))).containsExactly("6");
  }

  @Test
  void aLargeResultIsTheScriptsEvenIfItWasNotKnownToBeLast() {
    JsonNode script =
        jobs.query(
            "CREATE TEMP TABLE t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 40000)) n; BEGIN SELECT"
                + " n FROM t; EXCEPTION WHEN ERROR THEN END",
            "");
    assertThat(
            node.get(API + "queries/" + id(script) + "?maxResults=0")
                .json()
                .path("totalRows")
                .asInt())
        .isEqualTo(40_000);
  }

  @Test
  void anEndlessScriptIsStoppedAndNoHandlerSavesIt() {
    JsonNode job =
        jobs.run(
            "`jobTimeoutMs`:`50`,`query`:{`query`:`LOOP BEGIN SELECT 1; EXCEPTION WHEN ERROR THEN"
                + " END; END LOOP`}");
    assertThat(outcome(job)).startsWith("stopped");
  }

  @Test
  void aSessionKeepsItsStateUntilItIsAborted() {
    String session =
        session(
            "DECLARE n DEFAULT 1; CREATE TEMP TABLE t AS SELECT 10 AS m; CREATE TEMP FUNCTION f(x"
                + " INT64) AS (x * 2)");
    jobs.query("SET n = n + 1", session);
    node.post(API + "queries", json("{`dryRun`:true,`query`:`SET n = 99`" + session + "}"));

    assertThat(cells(jobs.results(jobs.query("SELECT f(n + m) FROM t", session))))
        .containsExactly("24");
    assertThat(outcome(jobs.query("SELECT * FROM _SESSION.t", ""))).startsWith("notFound");
    assertThat(outcome(jobs.query("CALL BQ.ABORT_SESSION()", session))).isEqualTo("done");
    assertThat(outcome(jobs.query("SELECT n", session))).contains("has ended");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE d.t SET n = 10 WHERE n = 1 | INSERT d.t VALUES (100)                     | true  | 112
          UPDATE d.t SET n = 10 WHERE n = 1 | INSERT d.t VALUES (100); OPTIMIZE TABLE d.t | true  | 112
          UPDATE d.t SET n = 10 WHERE n = 1 | DELETE d.t WHERE n = 2                      | false | 1
          INSERT d.t VALUES (10)            | DELETE d.t WHERE n = 2                      | true  | 11
          TRUNCATE TABLE d.t                | INSERT d.t VALUES (100)                     | false | 103
          """)
  void aTransactionIsIsolatedAndLosesOnlyToARealConflict(
      String own, String other, boolean commits, int sum) {
    node.run("CREATE OR REPLACE TABLE d.t AS SELECT 1 AS n; INSERT d.t VALUES (2)");
    String session = session("BEGIN TRANSACTION");
    node.run(other);
    String outside = node.answer("SELECT SUM(n) FROM d.t");

    assertThat(cells(jobs.results(jobs.query("SELECT SUM(n) FROM d.t", session))))
        .containsExactly("3");
    assertThat(outcome(jobs.query(own, session))).isEqualTo("done");
    assertThat(node.answer("SELECT SUM(n) FROM d.t")).isEqualTo(outside);
    assertThat(outcome(jobs.query("COMMIT", session)))
        .contains(commits ? "done" : "aborted due to concurrent update");
    assertThat(node.answer("SELECT SUM(n) FROM d.t")).isEqualTo("[[\"" + sum + "\"]]");
  }

  @Test
  void routinesAreResources() {
    String routines = API + "datasets/d/routines";
    String routine =
        "{`routineReference`:{`routineId`:`size`},`routineType`:`SCALAR_FUNCTION`,`definitionBody`:`%s`,"
            + "`arguments`:[{`name`:`a`,`dataType`:{`typeKind`:`ARRAY`,`arrayElementType`:{`typeKind`:`INT64`}}}]}";

    assertThat(node.post(routines, json(routine.formatted("b"))).error())
        .contains("Unrecognized name: b");
    assertThat(node.post(routines, json(routine.formatted("a[0]"))).status()).isEqualTo(200);
    assertThat(node.post(routines, json(routine.formatted("a[0]"))).status()).isEqualTo(409);
    String changed = node.get(routines + "/size").body().replace("a[0]", "ARRAY_LENGTH(a)");
    assertThat(
            node.send(
                    HttpMethod.PUT,
                    routines + "/size",
                    Map.of(),
                    changed.getBytes(StandardCharsets.UTF_8))
                .status())
        .isEqualTo(200);
    assertThat(node.answer("SELECT d.size([7, 8])")).isEqualTo("[[\"2\"]]");
    assertThat(node.get(routines).json().findValuesAsText("routineId")).containsExactly("size");
    assertThat(node.send(HttpMethod.DELETE, routines + "/size", Map.of(), new byte[0]).status())
        .isEqualTo(204);
    assertThat(node.get(routines + "/size").status()).isEqualTo(404);
  }

  @Test
  void aSnapshotSharesFilesAndNoPathWritesToIt() throws IOException {
    node.run("CREATE TABLE d.live AS SELECT 1 AS n");
    List<Path> before = segments();
    assertThat(copy("d.live", "d.kept", "SNAPSHOT", "WRITE_EMPTY")).isEqualTo("done");
    assertThat(copy("d.kept", "d.back", "RESTORE", "WRITE_EMPTY")).isEqualTo("done");
    node.run("CREATE TABLE d.twin CLONE d.live");
    assertThat(segments()).isEqualTo(before);

    JsonNode kept = node.get(API + "datasets/d/tables/kept").json();
    assertThat(kept.path("type").asText()).isEqualTo("SNAPSHOT");
    assertThat(kept.at("/snapshotDefinition/baseTableReference/tableId").asText())
        .isEqualTo("live");
    assertThat(copy("d.live", "d.kept", "COPY", "WRITE_TRUNCATE")).contains("which is a snapshot");
    assertThat(
            outcome(
                jobs.query(
                    "SELECT 2 AS n",
                    ",`writeDisposition`:`WRITE_APPEND`,`destinationTable`:" + table("d.kept"))))
        .contains("which is a snapshot");
    assertThat(
            node.post(API + "datasets/d/tables/kept/insertAll", json("{`rows`:[{`json`:{`n`:2}}]}"))
                .body())
        .contains("which is a snapshot");
    assertThat(node.answer("INSERT d.back SELECT n + 1 FROM d.kept; SELECT SUM(n) FROM d.back"))
        .isEqualTo("[[\"3\"]]");
  }

  @Test
  void aMaterializedViewIsATableResource() {
    JsonNode view =
        node.post(
                API + "datasets/d/tables",
                json(
                    "{`tableReference`:{`tableId`:`mv`},`materializedView`:{`query`:`SELECT 1 AS"
                        + " n`,`enableRefresh`:false}}"))
            .json();

    assertThat(view.path("type").asText()).isEqualTo("MATERIALIZED_VIEW");
    assertThat(view.at("/materializedView/enableRefresh").asText()).isEqualTo("false");
    assertThat(node.answer("SELECT n FROM d.mv")).isEqualTo("[[\"1\"]]");
  }

  /// Starts a session, and returns the options that name it.
  private String session(String sql) {
    String id =
        jobs.query(sql, ",`createSession`:true")
            .requiredAt("/statistics/sessionInfo/sessionId")
            .asText();
    return ",`connectionProperties`:[{`key`:`session_id`,`value`:`" + id + "`}]";
  }

  private String copy(String from, String to, String operation, String disposition) {
    return outcome(
        jobs.run(
            "`copy`:{`sourceTable`:%s,`destinationTable`:%s,`operationType`:`%s`,`writeDisposition`:`%s`}"
                .formatted(table(from), table(to), operation, disposition)));
  }

  private static List<Path> segments() throws IOException {
    try (Stream<Path> all = Files.walk(store)) {
      return all.filter(it -> it.toString().endsWith(".seg")).sorted().toList();
    }
  }
}
