package dev.freshet.server.information;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.WithNode;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Queries about the catalog, its past and its jobs, whose text depends on an earlier answer.
class PastAndPresentTest extends WithNode {
  @Test
  void aQueryReadsEachTableAsItWasAtItsOwnTime() {
    node.run("CREATE TABLE d.t AS SELECT n, 10 * n AS old FROM UNNEST([1, 2, 4]) AS n");
    String first = lastChange();
    node.run("DELETE d.t WHERE n = 2; ALTER TABLE d.t DROP COLUMN old");
    String second = lastChange();
    node.run("INSERT d.t VALUES (8)");
    assertThat(
            value(
                """
                SELECT CONCAT((SELECT SUM(n + old) FROM d.t FOR SYSTEM_TIME AS OF %s), ' ',
                  (SELECT SUM(a.n) FROM d.t AS a FOR SYSTEM TIME AS OF %s), ' ',
                  (SELECT SUM(n) FROM d.t))
                """
                    .formatted(first, second)))
        .isEqualTo("77 5 13");

    node.run(
        "DROP TABLE d.t; CREATE TABLE d.back AS SELECT * FROM d.t FOR SYSTEM_TIME AS OF " + second);
    assertThat(value("SELECT SUM(n) FROM d.back")).isEqualTo("5");
    assertThat(error("SELECT 1 FROM d.back FOR SYSTEM_TIME AS OF " + first))
        .startsWith("Not found: Table local:d.back as of");
  }

  @Test
  void aTimeThatCannotBeReadIsRefusedWithItsCause() {
    node.run("CREATE TABLE d.u AS SELECT 1 AS n; CREATE VIEW d.v AS SELECT n FROM d.u");
    String query = "SELECT n FROM d.u FOR SYSTEM_TIME AS OF ";
    assertThat(error(query + "'2001-01-01'")).contains("retention window is 3600 seconds");
    assertThat(error(query + "'2999-01-01'")).contains("in the future");
    assertThat(error(query + "NULL")).contains("cannot be NULL");
    assertThat(error(query + "n")).contains("Unrecognized name: n");
    assertThat(error("SELECT n FROM d.v FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()"))
        .contains("cannot be used with a view");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLE d.made (`a b` STRING(3) DEFAULT 'x' NOT NULL OPTIONS (description = '\"\\\\\\t'),"
            + " s STRUCT<`from` BIGNUMERIC(40, 2) NOT NULL>, k INT64, PRIMARY KEY (k) NOT ENFORCED)"
            + " PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(-5, 5, 2)) CLUSTER BY `a b`"
            + " OPTIONS (max_staleness = INTERVAL 15 MINUTE, labels = [('a', 'b'), ('c', '')])",
        "TABLE d.made (t DATETIME) PARTITION BY DATETIME_TRUNC(t, HOUR) OPTIONS ("
            + "partition_expiration_days = 1.5, require_partition_filter = TRUE,"
            + " expiration_timestamp = TIMESTAMP '2999-01-01')",
        "TABLE d.made (n INT64) PARTITION BY _PARTITIONDATE",
        "VIEW d.made (x) OPTIONS (friendly_name = 'é') AS SELECT 1"
      })
  void ddlMakesTheSameThingAgain(String definition) {
    String query = "SELECT ddl FROM d.INFORMATION_SCHEMA.TABLES WHERE table_name = 'made'";
    String drop = "DROP " + definition.substring(0, definition.indexOf(' ')) + " d.made";
    node.run("CREATE " + definition);
    String ddl = value(query);
    node.run(drop);
    node.run(ddl);
    assertThat(value(query)).isEqualTo(ddl);
    node.run(drop);
  }

  @Test
  void jobsSayWhatEachQueryCost() {
    node.run("CREATE SCHEMA shop; CREATE TABLE shop.orders AS SELECT 1 AS id UNION ALL SELECT 2");
    node.run("SELECT SUM(id) FROM shop.orders");
    JsonNode rows =
        rows(
            """
            SELECT user_email, creation_time, query,
              total_bytes_processed / 1024 / 1024 / 1024 / 1024 * 6.0 AS dollars,
            FROM region-asia-northeast1.INFORMATION_SCHEMA.JOBS_BY_PROJECT
            WHERE DATE(creation_time) BETWEEN DATE_ADD(CURRENT_DATE('Asia/Tokyo'), INTERVAL -1 DAY)
              AND CURRENT_DATE('Asia/Tokyo') AND REGEXP_CONTAINS(query, r'shop.orders')
            ORDER BY 2 DESC
            """);
    assertThat(rows.valueStream().filter(row -> row.get(2).asText().startsWith("SELECT SUM")))
        .singleElement()
        .satisfies(row -> assertThat(row.get(3).asDouble()).isEqualTo(16 * 6.0 / (1L << 40)));
  }

  /// The time of the last commit to `d.t`, once no later one can share it.
  private static String lastChange() {
    long millis =
        Long.parseLong(value("SELECT last_modified_time FROM d.__TABLES__ WHERE table_id = 't'"));
    while (Instant.now().toEpochMilli() <= millis) {
      Thread.onSpinWait();
    }
    return "TIMESTAMP_MILLIS(" + millis + ")";
  }

  private static JsonNode rows(String sql) {
    List<JsonNode> frames = node.frames(sql);
    return frames.stream()
        .filter(frame -> frame.path("type").asText().equals("rows"))
        .findFirst()
        .orElseThrow(() -> new AssertionError(frames.getLast()))
        .path("rows");
  }

  private static String value(String sql) {
    return rows(sql).at("/0/0").asText();
  }

  private static String error(String sql) {
    return node.frames(sql).getLast().path("message").asText();
  }
}
