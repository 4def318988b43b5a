package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.sql.relation.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Join order, join filters, and where each part of a query runs.
class StagesTest {
  private static final String TABLES =
      """
      CREATE TABLE sales AS
      SELECT n id, MOD(n, 2000) item, MOD(n * 7, 50) shop, MOD(n, 97) units
      FROM UNNEST(GENERATE_ARRAY(0, 249999)) n;
      CREATE TABLE items AS SELECT n item, MOD(n, 100) kind FROM UNNEST(GENERATE_ARRAY(0, 1999)) n;
      CREATE TABLE shops AS SELECT n shop, MOD(n, 5) region FROM UNNEST(GENERATE_ARRAY(0, 49)) n;
      """;

  private static Warehouse warehouse;

  @BeforeAll
  static void open(@TempDir Path folder) {
    warehouse = new Warehouse(folder, TABLES + Warehouse.SMALL_TABLES);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @Test
  void explainsEachStage() {
    String sql =
        "SELECT region, SUM(kind) total FROM shops JOIN items ON item = shop WHERE kind < 50"
            + " GROUP BY region ORDER BY total DESC LIMIT 3";
    assertThat(warehouse.outline(sql, 1))
        .isEqualTo(
            """
            Stage 0, on every shard
              Scan shops [shop, region]
                reads 1 of 1 partitions, 1 of 1 row groups
              Broadcast to stage 1
            Stage 1, on every shard
              Scan items [item, kind]
                reads 1 of 1 partitions, 1 of 1 row groups
                keeps item among the keys of stage 0
              Filter kind < 50
              Join INNER with stage 0 on item = shop
              Partial aggregate [SUM(kind)] by region
              Send to stage 2
            Stage 2, in the mixer
              Receive from stage 1
              Final aggregate [SUM(sum)] by region
              Top 3 by sum DESC\
            """);
    assertThat(warehouse.explain(sql, 1)).contains("Scan items [item, kind]  (~2,000 rows)");
  }

  @Test
  void aQueryIsBriefOnlyIfItReadsFewRowsAndCannotMultiplyThem() {
    assertThat(warehouse.plan("SELECT kind, COUNT(*) FROM items GROUP BY 1", 1).isBrief()).isTrue();
    assertThat(
            List.of(
                "SELECT SUM(units) FROM sales",
                "SELECT SUM(a.shop * b.shop) FROM shops a, shops b",
                "SELECT SUM(n) FROM shops, UNNEST(GENERATE_ARRAY(0, shop)) n"))
        .noneMatch(sql -> warehouse.plan(sql, 1).isBrief());
  }

  @Test
  void theLargestTableProbesHoweverTheQueryIsWritten() {
    String sql =
        "SELECT COUNT(*) FROM items, shops, sales"
            + " WHERE items.item = sales.item AND shops.shop = sales.shop AND kind = 3";
    assertThat(warehouse.outline(sql, 1))
        .containsSubsequence(
            "Scan sales", "keeps item", "on item = item", "on shop = shop", "Partial")
        .doesNotContain("on TRUE", "keeps shop");
    assertThat(warehouse.run(sql, 1)).containsExactly(List.of(2500L));
  }

  @Test
  void ordersManyJoinsWithoutACrossJoin() {
    List<Integer> links = IntStream.range(1, 70).boxed().toList();
    String sql =
        "SELECT COUNT(*) FROM shops s0"
            + String.join("", Lists.map(links, i -> ", shops s" + i))
            + " WHERE "
            + String.join(
                " AND ", Lists.map(links, i -> "s%s.shop = s%s.shop".formatted(i - 1, i)));
    assertThat(warehouse.outline(sql, 1)).doesNotContain("on TRUE");
    assertThat(warehouse.run(sql, 1)).containsExactly(List.of(50L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RIGHT | SELECT id FROM shops LEFT JOIN sales USING (shop)
          LEFT | SELECT id FROM sales LEFT JOIN shops USING (shop)
          RIGHT_SEMI | SELECT 1 FROM shops WHERE shop IN (SELECT shop FROM sales)
          RIGHT_ANTI | SELECT 1 FROM shops WHERE NOT EXISTS (SELECT 1 FROM sales WHERE shop = shops.shop)
          SEMI | SELECT 1 FROM sales WHERE shop IN (SELECT shop FROM shops)
          IN_MARK | SELECT 1 FROM shops WHERE shop NOT IN (SELECT shop FROM sales)
          """)
  void theSmallerSideBuildsWhereItCan(String kind, String sql) {
    assertThat(warehouse.outline(sql, 1)).contains("Join " + kind + " with");
  }

  @Test
  void aJoinThatEmitsBuildRowsShufflesOnlyBetweenShards() {
    String sql = "SELECT id FROM shops LEFT JOIN sales USING (shop) WHERE region = 1";
    assertThat(warehouse.outline(sql, 1)).contains("keeps shop").doesNotContain("Shuffle");
    assertThat(warehouse.outline(sql, 3))
        .containsSubsequence("Shuffle", "Shuffle")
        .doesNotContain("keeps", "Broadcast");
    assertThat(warehouse.outline("SELECT x FROM a FULL JOIN b ON x < y", 3))
        .contains("on one shard");
  }

  @Test
  void aGroupedSubqueryReadsOnlyTheKeysThatAreAskedFor() {
    String sql =
        "SELECT item FROM items WHERE kind = 3 AND 40 < (SELECT AVG(units) FROM sales WHERE item ="
            + " items.item)";
    assertThat(warehouse.outline(sql, 1))
        .containsSubsequence("Scan sales", "keeps item", "Partial aggregate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(SELECT item FROM sales ORDER BY id LIMIT 100000) s JOIN few USING (item)",
        "sales LEFT JOIN few USING (item)",
        "sales JOIN few ON sales.item IS NOT DISTINCT FROM few.item",
        "(SELECT MAX(item) item FROM sales GROUP BY id) s JOIN few USING (item)"
      })
  void noJoinFilterWhereItWouldChangeTheAnswer(String from) {
    String sql = "WITH few AS (SELECT item FROM items WHERE kind = 3) SELECT COUNT(*) FROM " + from;
    assertThat(warehouse.outline(sql, 1)).doesNotContain("keeps");
  }

  @Test
  void theMixerFinishesAnAggregateOfFewGroups() {
    assertThat(
            mixerSteps("SELECT MOD(id, 7), COUNT(*) FROM sales GROUP BY 1 ORDER BY 1").getFirst())
        .isInstanceOfSatisfying(
            Step.Aggregate.class, it -> assertThat(it.phase()).isEqualTo(Phase.FINAL));
    assertThat(mixerSteps("SELECT id, COUNT(*) FROM sales GROUP BY id")).isEmpty();
  }

  @Test
  void eachLaneLimitsItsRowsFirst() {
    assertThat(warehouse.outline("SELECT id FROM sales ORDER BY id LIMIT 2 OFFSET 3", 1))
        .containsSubsequence("Top 5", "in the mixer", "Top 5", "Limit 2 offset 3");
    assertThat(warehouse.run("SELECT id FROM sales ORDER BY id LIMIT 2 OFFSET 3", 1))
        .containsExactly(List.of(3L), List.of(4L));
    assertThat(warehouse.outline("SELECT id FROM sales LIMIT 2 OFFSET 3", 1))
        .containsSubsequence("Limit 5", "in the mixer", "Limit 2 offset 3");
  }

  @Test
  void valuesAloneNeedNoShard() {
    String sql = "SELECT SUM(n * m) FROM (SELECT 1 n UNION ALL SELECT 2), UNNEST([3, n]) m";
    assertThat(warehouse.plan(sql, 3).plan().stages()).hasSize(1);
    assertThat(warehouse.run(sql, 3)).containsExactly(List.of(14L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT x, y FROM a, b WHERE a.k = b.k AND a.x = b.k",
        "SELECT x, y, z FROM a, c, b WHERE a.k = b.k AND b.k = c.k AND c.z = a.k",
        "SELECT x, y, z FROM a, b, c WHERE x < y",
        "SELECT x, y, z FROM a, b, c WHERE x + y > z AND a.k = c.k",
        "SELECT x, y FROM a, b WHERE a.k = b.k AND y IN (SELECT z FROM c) AND x + 1 > y",
        "SELECT x, z FROM a, c WHERE a.k = c.k AND NOT EXISTS (SELECT 1 FROM b WHERE k = a.k AND y"
            + " = z)",
        "SELECT x, y FROM a, b WHERE a.k = b.k AND EXISTS (SELECT 1 FROM nothing)",
        "SELECT x, y FROM a FULL JOIN b ON x < y",
        "SELECT x, y FROM a JOIN b ON (a.k, s) = (b.k, t)",
        "SELECT x, z FROM a LEFT JOIN b USING (k) JOIN c ON IFNULL(y, 2) = z",
        "SELECT v, z FROM (SELECT k, x v FROM a UNION ALL SELECT k, y FROM b) JOIN c USING (k)"
      })
  void joinsKeepTheirMeaning(String sql) {
    warehouse.assertKeepsMeaning(sql);
  }

  private static List<Step> mixerSteps(String sql) {
    return warehouse.plan(sql, 1).plan().mixerStage().steps();
  }
}
