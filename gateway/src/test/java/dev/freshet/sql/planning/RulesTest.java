package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Each rule, where it fires and where it declines. Either way the answer stays the same.
class RulesTest {
  private static Warehouse warehouse;

  @BeforeAll
  static void open(@TempDir Path folder) {
    warehouse = new Warehouse(folder, Warehouse.SMALL_TABLES);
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
          RemoveConstantFilter | SELECT k FROM a WHERE 1 = 2 | SELECT k FROM a WHERE k = 2
          MergeFilters | SELECT k FROM (SELECT * FROM a WHERE x != 0) WHERE 10 / x > 1 | SELECT k FROM (SELECT * FROM a WHERE x > 0 LIMIT 9) WHERE k > 1
          PushFilterThroughProject | SELECT v FROM (SELECT x + 1 v FROM a) WHERE v > 2 | SELECT 1 FROM (SELECT RAND() v FROM a) WHERE v < 2
          PushFilterThroughAggregate | SELECT k, COUNT(*) n FROM a GROUP BY k HAVING k > 1 AND n > 1 | SELECT COUNT(*) n FROM a HAVING n > 1
          PushFilterThroughWindow | SELECT n FROM (SELECT k, COUNT(*) OVER (PARTITION BY k) n FROM a) WHERE k > 1 AND n > 0 | SELECT n FROM (SELECT x, COUNT(*) OVER (PARTITION BY k) n FROM a) WHERE x > 1
          PushFilterIntoUnion | SELECT k FROM (SELECT k FROM a UNION ALL SELECT y FROM b) WHERE k > 2 | SELECT k FROM (SELECT k FROM a UNION ALL SELECT y FROM b) WHERE RAND() < 2
          PushFilterToInput | SELECT x, y FROM a LEFT JOIN b USING (k) WHERE x > 1 | SELECT x FROM a LEFT JOIN b USING (k) WHERE y IS NULL
          PushFilterToInput | SELECT e FROM a, UNNEST(list) e WHERE x > 1 | SELECT e FROM a, UNNEST(list) e WHERE 10 / x > 1
          PushFilterIntoJoin | SELECT x, y FROM a, b WHERE a.k = b.k | SELECT x, y FROM a FULL JOIN b ON a.k = b.k WHERE x IS NULL
          PushJoinCondition | SELECT x, y FROM a LEFT JOIN b ON a.k = b.k AND y > 2 | SELECT x, y FROM a LEFT JOIN b ON a.k = b.k AND x > 2
          PushJoinCondition | SELECT x FROM a JOIN b ON a.k = b.k AND x > 2 | SELECT x FROM a JOIN b ON a.k = b.k AND 10 / x > 2
          MirrorRightJoin | SELECT x, y FROM a RIGHT JOIN b USING (k) | SELECT x, y FROM a FULL JOIN b USING (k)
          NarrowOuterJoin | SELECT x FROM a LEFT JOIN b USING (k) WHERE y + 1 > 2 | SELECT x FROM a LEFT JOIN b USING (k) WHERE IFNULL(y, 5) > 2
          NarrowOuterJoin | SELECT x FROM a FULL JOIN b ON a.k = b.k WHERE y IS NOT NULL | SELECT x FROM a FULL JOIN b ON a.k = b.k WHERE y > 2 OR x > 2
          NarrowOuterJoin | SELECT x FROM a LEFT JOIN b USING (k) JOIN c ON y = z | SELECT x FROM a LEFT JOIN b USING (k) WHERE y NOT IN UNNEST(list)
          ConvertMarkToSemiJoin | SELECT x FROM a WHERE k IN (SELECT k FROM b) | SELECT x FROM a WHERE k NOT IN (SELECT k FROM b)
          ConvertMarkToSemiJoin | SELECT x FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE k = a.k) | SELECT x FROM a WHERE x = 0 OR k IN (SELECT k FROM b)
          RemoveJoinWithOneRow | SELECT x FROM a, (SELECT 1) | SELECT x FROM a, (SELECT 1 UNION ALL SELECT 2)
          RemoveIdentityProject | SELECT x FROM (SELECT x, k + 1 FROM a) | SELECT x + 1 FROM a
          MergeProjects | SELECT v * v FROM (SELECT x + 1 v FROM a) | SELECT v - v FROM (SELECT RAND() v FROM a)
          MergeProjectIntoValues | SELECT 1 + 1, 'x' | SELECT RAND() < 2
          MergeUnionOfValues | SELECT 1 UNION ALL SELECT 2 | SELECT 1 UNION ALL SELECT k FROM a
          RemoveAggregateOfOneRow | SELECT COUNT(*) FROM (SELECT MAX(x) FROM a) | SELECT COUNT(*) FROM (SELECT MAX(x) FROM a GROUP BY k)
          RemoveUselessSort | SELECT SUM(x) FROM (SELECT x FROM a ORDER BY x) | SELECT STRING_AGG(s) FROM (SELECT s FROM a ORDER BY s)
          MergeLimits | SELECT x FROM (SELECT x FROM a ORDER BY x LIMIT 5 OFFSET 1) LIMIT 9 OFFSET 2 | SELECT x FROM (SELECT x FROM a ORDER BY x LIMIT 5) WHERE x > 0 LIMIT 9
          MergeLimits | SELECT x FROM a LIMIT 0 | SELECT x FROM a LIMIT 9223372036854775807
          PushLimitThroughProject | SELECT x + 1 FROM a LIMIT 9 | SELECT x + 1 v FROM a ORDER BY v LIMIT 2
          FuseSortAndLimit | SELECT x FROM a ORDER BY x DESC LIMIT 2 OFFSET 1 | SELECT x FROM a ORDER BY x
          DeriveFiltersFromDisjunction | SELECT x FROM a, b WHERE x = 1 AND y = 2 OR x = 5 AND y > x | SELECT x FROM a, b WHERE x = 1 OR y = 2
          DeriveSafeFilters | SELECT x FROM a JOIN b USING (k) WHERE 10 / x > 2 | SELECT x FROM a JOIN b USING (k) WHERE IFNULL(10 / x, 0) > 2
          InferFiltersThroughEqualities | SELECT x FROM a LEFT JOIN b USING (k) WHERE a.k > 1 | SELECT x FROM a LEFT JOIN b ON a.k = b.k AND b.k > 1
          """)
  void firesAndDeclines(String rule, String fires, String declines) {
    assertThat(warehouse.rulesFiredBy(fires)).contains(rule);
    assertThat(warehouse.rulesFiredBy(declines)).doesNotContain(rule);
    warehouse.assertKeepsMeaning(fires);
    warehouse.assertKeepsMeaning(declines);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          x > 1 + 2 | x > 3
          x IS NULL OR x IS NOT NULL OR 1 / 0 > 1 | x IS NULL OR NOT x IS NULL OR (1 / 0) > 1.0
          RAND() < 2 AND RAND() < 2 | RAND() < 2.0 AND RAND() < 2.0
          (x > 1 AND TRUE) AND NOT NOT k > 1 AND x > 1 | x > 1 AND k > 1
          CASE WHEN 1 > 2 THEN 1 / 0 > 1 WHEN TRUE THEN x > 1 END | x > 1
          IF(k > 1, TRUE, FALSE) | CASE(k > 1, TRUE, FALSE)
          x BETWEEN 1 AND k | x >= 1 AND x <= k
          RAND() BETWEEN 0 AND 1 | BETWEEN(RAND(), 0.0, 1.0)
          k = 2 AND x = 0 OR x = 20 AND k = 2 | k = 2 AND (x = 0 OR x = 20)
          k = 2 OR k = 2 AND x = 0 | k = 2
          x > 0 AND DIV(9, x) = 9 OR k > 2 AND DIV(9, x) = 9 | (x > 0 AND DIV(9, x) = 9) OR (k > 2 AND DIV(9, x) = 9)
          """)
  void simplifiesConditions(String written, String planned) {
    String sql = "SELECT k FROM a WHERE " + written;
    assertThat(warehouse.outline(sql, 1).lines()).contains("  Filter " + planned);
    warehouse.assertKeepsMeaning(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 10 / x FROM a JOIN b USING (k)",
        "SELECT x FROM a, b WHERE a.k = b.k AND 10 / x > 0 AND 10 / y > 0",
        "SELECT x FROM a, c, b WHERE a.k = c.k AND b.k = c.k AND DIV(10, x) = DIV(10, y)",
        "SELECT x FROM a LEFT JOIN b ON x != 0 AND y != 0 AND DIV(20, x) = DIV(20, y)",
        "SELECT x FROM a WHERE k IN (SELECT k FROM b) AND 10 / x > 0",
        "SELECT x FROM a WHERE (SELECT COUNT(*) FROM nothing) > 0 AND 10 / x > 0",
        "SELECT k FROM a GROUP BY k HAVING MIN(x) > 0 AND 10 / (k - 2) > 0",
        "SELECT (SELECT SUM(10 / y) FROM b WHERE k = a.k) FROM a",
        "SELECT x FROM a WHERE x IN (SELECT DIV(100, y) FROM b WHERE k = a.k)",
        "SELECT 1 / 0 FROM nothing"
      })
  void raisesNothingForAShieldedRow(String sql) {
    warehouse.assertKeepsMeaning(sql);
  }

  @Test
  void stillRaisesForALiveRowThatASafeCopySaw() {
    assertThatThrownBy(
            () -> warehouse.run("SELECT y FROM a JOIN b USING (k) WHERE 1 / (x - 10) > 5", 1))
        .hasMessageContaining("division by zero");
  }

  @Test
  void scansOnlyTheColumnsNeeded() {
    String sql =
        "SELECT x FROM (SELECT *, (SELECT MAX(y) FROM b) FROM a UNION ALL SELECT *, 1 FROM a) WHERE"
            + " k > 1";
    assertThat(warehouse.outline(sql, 1)).contains("Scan a [k, x]").doesNotContain("Scan b");
  }

  @Test
  void plansAChainOfSquaresWithoutDoublingAtEachLink() {
    String sql = "SELECT 1 + x * 0 v FROM a";
    for (int link = 0; link < 40; link++) {
      sql = "SELECT v * v v FROM (" + sql + ")";
    }
    warehouse.assertKeepsMeaning("SELECT v FROM (" + sql + ") WHERE v > 0");
  }
}
