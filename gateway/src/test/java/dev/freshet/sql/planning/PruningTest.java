package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Scans skip what their filters rule out, and nothing else.
class PruningTest {
  /// Four events a day from the first to the tenth of January, and one with no time.
  private static final String TABLES =
      """
      CREATE TABLE events PARTITION BY DATE(ts) AS
      SELECT n, TIMESTAMP_ADD(TIMESTAMP '2026-01-01', INTERVAL 6 * n HOUR) ts,
        IF(n = 1, CAST('NaN' AS FLOAT64), n) f, SUBSTR(CAST(100 + n AS STRING), 2) s, n < 4 early
      FROM UNNEST(GENERATE_ARRAY(0, 39)) n
      UNION ALL SELECT NULL, NULL, NULL, REPEAT('z', 5000), NULL;
      CREATE TABLE days AS SELECT n FROM UNNEST([1, 9, 10]) n
      """;

  private static Warehouse warehouse;

  @BeforeAll
  static void open(@TempDir Path folder) {
    warehouse = new Warehouse(folder, TABLES);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1 | DATE(ts) = '2026-01-03'
          1 | @day = CAST(ts AS DATE)
          2 | DATE(ts) > DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)
          2 | DATE(ts, '+09:00') = @day
          2 | DATE(ts, 'America/Los_Angeles') = @day
          11 | DATE(ts, 'America/St_Johns') = @day
          1 | TIMESTAMP_TRUNC(ts, DAY) = '2026-01-03'
          7 | DATE_TRUNC(DATE(ts), WEEK) = '2026-01-04'
          0 | EXTRACT(YEAR FROM ts) < 2026
          11 | EXTRACT(HOUR FROM ts) = 6
          2 | ts BETWEEN '2026-01-02 18:00:00' AND '2026-01-03'
          2 | DATE(ts) IN ('2026-01-01', NULL, '2026-01-09')
          2 | n IN UNNEST([5, 6, 20])
          3 | n IN UNNEST(GENERATE_ARRAY(-200, 8))
          8 | DATE(ts) NOT IN ('2026-01-01', '2026-01-09')
          9 | DATE(ts) != @day
          3 | n < 4 OR n > 35 OR n IS NULL
          2 | NOT (n >= 4 AND n <= 35)
          11 | n = 4 OR MOD(n, 2) = 1
          1 | ts IS NULL
          10 | ts IS NOT NULL
          1 | early
          9 | NOT early
          1 | early IS TRUE
          0 | n = NULL
          1 | f < 1
          1 | f = 2
          1 | NOT (f >= 0)
          10 | f != 0
          2 | s = '17'
          1 | s > '50'
          1 | n + 1 < 3
          """)
  void readsOnlyPartitionsThatMayMatch(int partitions, String condition) {
    String sql = "SELECT n FROM events WHERE " + condition;
    PlannedQuery plan = warehouse.plan(sql, 1);
    assertThat(plan.partitionsScanned()).isEqualTo(partitions);
    assertThat(plan.partitionsTotal()).isEqualTo(11);
    warehouse.assertKeepsMeaning(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          EXTRACT(HOUR FROM ts) = 6           | does not follow from the range of ts
          DATE(ts) = @day AND MOD(n, 2) = 1   | MOD(n, 2) = 1: the range of MOD(n, 2) does not
          n = 4 OR MOD(n, 2) = 1              | might meet MOD(n, 2) = 1, which is one side of an OR
          n > f                               | tests several columns together
          s LIKE '%7'                         | only a column's comparison with constants
          n >= 0 OR n IS NULL                 | may match; the table is partitioned by ts
          """)
  void saysWhyAFilterCannotPrune(String condition, String reason) {
    assertThat(warehouse.outline("SELECT n FROM events WHERE " + condition, 1))
        .containsOnlyOnce("cannot prune by")
        .contains(reason);
  }

  @Test
  void blamesNoFilterThatPrunes() {
    assertThat(warehouse.outline("SELECT n FROM events WHERE DATE(ts) = @day AND n > 0", 1))
        .contains("reads 1 of 11")
        .doesNotContain("cannot prune");
  }

  @Test
  void prunesBelowAJoin() {
    String sql =
        "SELECT n FROM events JOIN days USING (n) WHERE DATE_ADD(DATE(ts), INTERVAL 1 DAY) ="
            + " '2026-01-04'";
    assertThat(warehouse.outline(sql, 1)).contains("reads 2 of 11 partitions");
    warehouse.assertKeepsMeaning(sql);
  }

  @Test
  void billsEachColumnOfEachPartitionOnce() {
    String day = "SELECT n FROM events WHERE DATE(ts) = @day";
    assertThat(warehouse.plan(day, 1).bytesProcessed()).isEqualTo(4 * (8 + 8));
    assertThat(warehouse.plan(day + " UNION ALL " + day, 1).bytesProcessed())
        .isEqualTo(4 * (8 + 8));
    assertThat(warehouse.plan("SELECT COUNT(*) FROM events", 1).bytesProcessed()).isZero();
  }
}
