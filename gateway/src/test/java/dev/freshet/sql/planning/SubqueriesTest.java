package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.sql.relation.Lists;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Decorrelated subqueries give what running them for each row would.
class SubqueriesTest {
  /// Subqueries of one column, over the outer table `a`.
  private static final List<String> SHAPES =
      List.of(
          "SELECT y FROM b",
          "SELECT k FROM nothing",
          "SELECT y FROM b WHERE k = a.k",
          "SELECT y FROM b WHERE k + 1 = a.k AND t != a.s",
          "SELECT y FROM b WHERE k = a.k AND a.x > 1",
          "SELECT y FROM b WHERE k IS NOT DISTINCT FROM a.k",
          "SELECT y FROM b WHERE k < a.k OR a.k IS NULL",
          "SELECT a.x FROM b WHERE k = a.k",
          "SELECT y + a.x FROM b",
          "SELECT a.x",
          "SELECT DISTINCT y FROM b WHERE k <= a.k",
          "SELECT COUNT(*) FROM b WHERE k = a.k",
          "SELECT COUNT(*) FROM b WHERE k = a.k HAVING COUNT(*) < 2",
          "SELECT SUM(y) FROM b WHERE k <= a.k GROUP BY t",
          "SELECT COUNT(*) FROM b GROUP BY a.k, t",
          "SELECT e FROM UNNEST(a.list) e",
          "SELECT e + y FROM b, UNNEST(a.list) e WHERE e = k",
          "SELECT y FROM b WHERE k = a.k UNION ALL SELECT z FROM c UNION ALL SELECT a.x",
          "SELECT z FROM b JOIN c ON b.k = c.k AND z < a.x WHERE y >= a.k",
          "SELECT z FROM b LEFT JOIN c ON b.k = c.k AND c.k = a.k",
          "SELECT z FROM (SELECT * FROM b WHERE y < a.x) RIGHT JOIN c USING (k)",
          "SELECT IFNULL(y, z) FROM (SELECT * FROM b WHERE y < a.x) l FULL JOIN c ON l.k = c.k",
          "SELECT y FROM b WHERE k = a.k AND k IN (SELECT k FROM c)",
          "SELECT y FROM b WHERE NOT EXISTS (SELECT 1 FROM c WHERE c.k = b.k AND z < a.x)",
          "SELECT (SELECT COUNT(*) FROM c WHERE c.k = a.k AND z < y) FROM b",
          "SELECT y FROM b WHERE k <= a.k ORDER BY y DESC LIMIT 2 OFFSET 1",
          "SELECT e FROM UNNEST(a.list) e ORDER BY a.x, e LIMIT 1",
          "SELECT 1 FROM b WHERE k <= a.k LIMIT 2");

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
  @ValueSource(
      strings = {
        "SELECT k, x, EXISTS (?), x IN (?) FROM a",
        "SELECT k, x FROM a WHERE x IN (?)",
        "SELECT k, x FROM a WHERE x NOT IN (?)",
        "SELECT k, x FROM a WHERE NOT EXISTS (?)",
        "SELECT k, x, (SELECT STRUCT(COUNT(*), MAX(v)) FROM (SELECT * FROM (SELECT 0 v FROM nothing"
            + " UNION ALL (?)))) FROM a",
        "SELECT k, x, ARRAY((?) ORDER BY 1) FROM a"
      })
  void everyShapeKeepsItsMeaning(String use) {
    SHAPES.forEach(shape -> warehouse.assertKeepsMeaning(use.replace("?", shape)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, (SELECT z FROM c WHERE k = a.k AND z < 10) FROM a",
        "SELECT k FROM a WHERE (SELECT COUNT(*) FROM b WHERE k = a.k) = 0",
        "SELECT k, (SELECT COUNTIF(y > 2) + 1 FROM b WHERE k > a.k) FROM a",
        "SELECT k, (SELECT MAX(y) FROM b WHERE k = a.k AND k = a.x) FROM a",
        "SELECT k, IF(k = 1, 0, (SELECT y FROM b WHERE k = a.k)) FROM a",
        "SELECT k, (k, s) IN (SELECT (k, t) FROM b) FROM a",
        "SELECT k FROM a WHERE (k, s) IN (SELECT (k, t) FROM b)",
        "SELECT k, 5 IN (SELECT y FROM b WHERE k = a.k), 5 IN (SELECT y FROM b) FROM a",
        "SELECT k, (SELECT MAX(y) FROM b WHERE k < a.k) FROM a GROUP BY k",
        "SELECT (SELECT MAX(y) FROM b WHERE k < a.k), (SELECT MIN(z) FROM c WHERE k > a.k) FROM a",
        "SELECT (SELECT SUM(e) FROM UNNEST(l) e) FROM (SELECT [1, 2] l UNION ALL SELECT NULL)"
      })
  void keepsItsMeaning(String sql) {
    warehouse.assertKeepsMeaning(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "IF(x = 0, 0, (SELECT SUM(DIV(y, x)) FROM b))",
        "IF(x != 0, (SELECT DIV(MAX(y), x) FROM b), 0)",
        "CASE x WHEN 0 THEN 0 ELSE (SELECT DIV(z, x) FROM c WHERE k = 1) END",
        "x = 0 OR EXISTS (SELECT 1 FROM b WHERE y / x > 1)",
        "x != 0 AND 1 IN (SELECT DIV(y, x) FROM b)",
        "COALESCE(IF(x = 0, 0, NULL), (SELECT SUM(DIV(y, x)) FROM b))"
      })
  void aSubqueryDoesNotFailInABranchNotTaken(String value) {
    String sql = "SELECT %s FROM a WHERE x IS NOT NULL".formatted(value);
    assertThat(Lists.map(warehouse.run(sql, 1), List::getFirst))
        .hasSize(6)
        .containsAll(Lists.map(warehouse.run(sql + " AND x != 0", 1), List::getFirst));
    warehouse.assertKeepsMeaning(sql + " AND x != 0");
  }

  @Test
  void aSubqueryStillFailsWhereItIsUsed() {
    String sql = "SELECT IF(x = 0, 0, v), v FROM (SELECT x, (SELECT SUM(y / x) FROM b) v FROM a)";
    assertThatThrownBy(() -> warehouse.run(sql, 1)).hasMessageContaining("division by zero");
  }

  @Test
  void aSecondRowIsAnError() {
    assertThatThrownBy(() -> warehouse.run("SELECT (SELECT y FROM b WHERE k = a.k) FROM a", 1))
        .hasMessageContaining("more than one element");
  }

  @Test
  void equalitiesNeedNoDomain() {
    String sql =
        "SELECT x FROM a WHERE x > (SELECT AVG(y) FROM b WHERE k = a.k)"
            + " AND EXISTS (SELECT 1 FROM c WHERE k = a.k AND z != x)";
    assertThat(warehouse.plan(sql, 1).plan().exchanges()).noneMatch(it -> it.buffered());
  }

  @Test
  void aDomainComesFromTheSameRunAsItsRows() {
    String sql =
        "SELECT COUNT(*) FROM (SELECT RAND() r FROM a) WHERE r = (SELECT MAX(r) FROM b WHERE y >"
            + " r)";
    assertThat(warehouse.run(sql, 1)).containsExactly(List.of(7L));
  }
}
