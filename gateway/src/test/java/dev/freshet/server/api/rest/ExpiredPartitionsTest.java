package dev.freshet.server.api.rest;

import static dev.freshet.server.api.rest.JobClient.API;
import static dev.freshet.server.api.rest.JobClient.json;
import static dev.freshet.server.api.rest.JobClient.outcome;
import static dev.freshet.server.api.rest.JobClient.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Rows that have expired, and that no clean-up has deleted yet, are gone for every purpose.
class ExpiredPartitionsTest extends WithNode {
  private final JobClient jobs = new JobClient(node);

  /// Row 1 has expired, and row 2 has not.
  @BeforeEach
  void createTable() {
    node.run(
        """
        DROP SCHEMA IF EXISTS e CASCADE; CREATE SCHEMA e;
        CREATE OR REPLACE TABLE d.t (id INT64 PRIMARY KEY NOT ENFORCED, day DATE, other DATE)
        PARTITION BY day OPTIONS (partition_expiration_days = 10);
        INSERT d.t VALUES (1, '2001-01-01', '2150-01-01'), (2, '2150-01-01', '2150-01-01')
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE d.t SET OPTIONS (partition_expiration_days = NULL)",
        "ALTER TABLE d.t SET OPTIONS (partition_expiration_days = 90000)",
        "ALTER TABLE d.t SET PARTITION BY other",
        "UPDATE d.t SET day = '2150-01-02' WHERE TRUE",
        "MERGE d.t USING (SELECT 1 n) ON id = n WHEN MATCHED THEN UPDATE SET day = other",
        "CREATE OR REPLACE TABLE d.t COPY d.t OPTIONS (partition_expiration_days = NULL)",
        "CREATE SNAPSHOT TABLE e.s CLONE d.t; CREATE OR REPLACE TABLE d.t CLONE e.s"
      })
  void noStatementBringsThemBack(String sql) {
    node.run(sql);
    assertThat(node.answer("SELECT id FROM d.t")).isEqualTo(json("[[`2`]]"));
  }

  @Test
  void noPatchBringsThemBack() {
    byte[] patch = json("{`timePartitioning`:{`expirationMs`:null}}").getBytes(UTF_8);
    TestNode.Response reply =
        node.send(HttpMethod.PATCH, API + "datasets/d/tables/t", Map.of(), patch);
    assertThat(reply.json().required("timePartitioning").has("expirationMs")).isFalse();
    assertThat(node.answer("SELECT id FROM d.t")).isEqualTo(json("[[`2`]]"));
  }

  @ParameterizedTest
  @CsvSource({"d.copy, SNAPSHOT", "e.copy, SNAPSHOT", "e.copy, COPY"})
  void noCopyJobTakesThem(String name, String operation) {
    if (operation.equals("COPY")) {
      node.run("CREATE TABLE e.copy (id INT64, day DATE, other DATE)");
    }
    JsonNode job =
        jobs.run(
            "`copy`:{`sourceTable`:%s,`destinationTable`:%s,`operationType`:`%s`}"
                .formatted(table("d.t"), table(name), operation));
    assertThat(node.answer("SELECT id FROM " + name)).isEqualTo(json("[[`2`]]"));
    assertThat(job.at("/statistics/copy/copiedRows").asText()).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE TABLE d.t", "DELETE d.t WHERE TRUE"})
  void noStatementCountsThem(String sql) {
    assertThat(jobs.query(sql, "").at("/statistics/query/numDmlAffectedRows").asText())
        .isEqualTo("1");
  }

  @Test
  void aDestinationWithOnlyThoseIsEmpty() {
    node.run("DELETE d.t WHERE id = 2");
    JsonNode job = jobs.query("SELECT 3 id", ",`destinationTable`:" + table("d.t"));
    assertThat(outcome(job)).isEqualTo("done");
    assertThat(jobs.results(job).path("totalRows").asText()).isEqualTo("1");
  }

  @Test
  void aChangeFindsNoOldRowInThem() {
    String changes =
        "{`changes`:[{`table`:`t`,`rows`:[{`id`:1,`day`:`2150-01-01`,`_CHANGE_TYPE`:`UPSERT`,"
            + "`_UNCHANGED_COLUMNS`:[`other`]}]}]}";
    assertThat(node.post("/v1/projects/local/datasets/d/changes", json(changes)).body())
        .contains("the table has no row with its key");
  }
}
