package dev.freshet.server.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Scripts and their commits, seen through `POST /v1/query`.
class ScriptTest extends WithNode {

  @Test
  void eachStatementSeesThoseBeforeAndOnlyTheLastResultIsSent() {
    assertThat(
            node.answer(
                """
                CREATE TABLE d.seen (n INT64); INSERT d.seen VALUES (1), (2); SELECT 'unseen';
                INSERT d.seen SELECT n + 10 FROM d.seen; SELECT SUM(n) FROM d.seen
                """))
        .isEqualTo("[[\"26\"]]");
    List<JsonNode> insert = node.frames("INSERT d.seen SELECT n FROM d.seen WHERE n > 1");
    assertThat(insert).hasSize(2);
    assertThat(insert.getFirst().path("fields")).isEmpty();
    assertThat(insert.getLast().at("/stats/affectedRows").asLong()).isEqualTo(3);
  }

  @Test
  void nothingRunsUnlessAllParses() {
    assertThat(node.answer("CREATE TABLE d.unparsed (n INT64); SELEC 1")).contains("Syntax error");
    assertThat(node.answer("SELECT * FROM d.unparsed")).startsWith("notFound");
  }

  @Test
  void theFirstFailureEndsAScriptAndSaysWhere() {
    assertThat(
            node.answer(
                """
                CREATE TABLE d.half AS SELECT 0 AS n;
                SELECT 1 / n FROM d.half;
                DROP TABLE d.half
                """))
        .contains("division by zero")
        .endsWith("at [2:1]");
    assertThat(node.answer("SELECT 1; SELECT 1 / n FROM d.half")).endsWith("at [1:11]");
    assertThat(node.answer("SELECT n FROM d.half")).isEqualTo("[[\"0\"]]");
  }

  @Test
  void aFailedWriteLeavesTheOldTableAndNoFile() throws IOException {
    node.run("CREATE TABLE d.kept (n INT64 NOT NULL); INSERT d.kept VALUES (0), (1)");
    List<Path> before = files();
    assertThat(node.answer("CREATE OR REPLACE TABLE d.kept AS SELECT DIV(1, n) AS n FROM d.kept"))
        .contains("division by zero");
    assertThat(node.answer("INSERT d.kept SELECT NULLIF(n, 1) FROM d.kept")).startsWith("invalid");
    // This one is refused only by its commit, after its files are written.
    assertThat(node.answer("CREATE TABLE d.`bad*name` AS SELECT 1 AS n")).startsWith("invalid");
    assertThat(node.answer("SELECT n FROM d.kept ORDER BY n")).isEqualTo("[[\"0\"],[\"1\"]]");
    assertThat(files()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE TABLE s.t (n INT64)                      | duplicate     | 1
          CREATE TABLE s.t AS SELECT 2 AS n               | duplicate     | 1
          CREATE TABLE IF NOT EXISTS s.t AS SELECT 2 AS n | []            | 1
          CREATE OR REPLACE TABLE s.t AS SELECT n + 1 AS n FROM s.t | []  | 2
          CREATE OR REPLACE VIEW s.v AS SELECT 3 AS n     | []            | 3
          CREATE VIEW IF NOT EXISTS s.v AS SELECT 3 AS n  | []            | 1
          CREATE OR REPLACE VIEW s.t AS SELECT 3 AS n     | invalid       | 1
          CREATE OR REPLACE TABLE s.v (n INT64)           | invalid       | 1
          CREATE TABLE absent.t AS SELECT 1 AS n          | notFound      | 1
          CREATE SCHEMA s                                 | duplicate     | 1
          CREATE SCHEMA IF NOT EXISTS s                   | []            | 1
          DROP VIEW s.t                                   | invalid       | 1
          DROP TABLE IF EXISTS s.v                        | invalid       | 1
          DROP TABLE s.absent                             | notFound      | 1
          DROP TABLE IF EXISTS absent.t                   | []            | 1
          DROP SCHEMA s                                   | resourceInUse | 1
          EXPLAIN INSERT s.t VALUES (5)                   | [[            | 1
          EXPLAIN ANALYZE INSERT s.t VALUES (5)           | notImplemented | 1
          """)
  void definitionsRespectWhatExists(String statement, String outcome, int viewed) {
    node.run(
        """
        DROP SCHEMA IF EXISTS s CASCADE; CREATE SCHEMA s;
        CREATE TABLE s.t AS SELECT 1 AS n; CREATE VIEW s.v AS SELECT n FROM s.t
        """);
    assertThat(node.answer(statement)).startsWith(outcome);
    assertThat(node.answer("SELECT n FROM s.v")).isEqualTo("[[\"" + viewed + "\"]]");
  }

  @Test
  void explainAnalyzeRunsAQueryAndGivesEachStagesFigures() {
    node.run("CREATE TABLE d.analyzed AS SELECT n FROM UNNEST(GENERATE_ARRAY(0, 1999)) n");
    List<JsonNode> frames = node.frames("EXPLAIN ANALYZE SELECT n FROM d.analyzed WHERE n < 30");
    assertThat(TestNode.answer(frames))
        .containsSubsequence(
            "Stage 0",
            "Scan analyzed",
            "= rows: 2,000 scanned, 30 in, 30 out",
            "slowest",
            "Stage 1",
            "= rows: 0 scanned, 30 in, 30 out");
    assertThat(frames.getLast().at("/stats/rowsScanned").asLong()).isEqualTo(2000);
    assertThat(node.answer("EXPLAIN SELECT 1 / n FROM d.analyzed"))
        .startsWith("[[")
        .doesNotContain("= rows");
    assertThat(node.answer("EXPLAIN ANALYZE SELECT 1 / n FROM d.analyzed"))
        .contains("division by zero");
  }

  @Test
  void aNullArrayIsEmptyAndANullElementIsAnError() {
    assertThat(node.answer("SELECT CAST(NULL AS ARRAY<INT64>)")).isEqualTo("[[[]]]");
    assertThat(node.answer("SELECT STRUCT([1, NULL] AS a) AS s"))
        .isEqualTo("invalidQuery: Array cannot have a null element; error in writing field s");
  }

  private static List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(store.resolve("projects"))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
