package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Settings.Joins;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.sql.relation.Lists;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// How rows move between shards: joins, intermediate mixers and sorts.
class DistributionTest {
  private static final String TABLES =
      """
      CREATE TABLE sales AS
      SELECT n id, MOD(n * 7, 200000) buyer, MOD(n, 50) shop, REPEAT('x', 100) note
      FROM UNNEST(GENERATE_ARRAY(0, 199999)) n;
      CREATE TABLE buyers AS SELECT n buyer, n + 1 age FROM UNNEST(GENERATE_ARRAY(0, 149999)) n;
      CREATE TABLE shops AS SELECT n shop, MOD(n, 5) region FROM UNNEST(GENERATE_ARRAY(0, 49)) n;
      CREATE TABLE mixed AS
      SELECT n, NULLIF(MOD(n * 31, 7), 3) i, NULLIF(CAST(MOD(n * 17, 300) AS STRING), '5') s,
        [NULL, CAST('nan' AS FLOAT64), -0.0, 0.0, n, -n][OFFSET(MOD(n, 6))] f
      FROM UNNEST(GENERATE_ARRAY(0, 4999)) n;
      """;

  private static final Settings SHUFFLE = Warehouse.joining(Joins.SHUFFLE);

  private static Warehouse warehouse;

  @BeforeAll
  static void open(@TempDir Path folder) {
    warehouse = new Warehouse(folder, TABLES + Warehouse.SMALL_TABLES);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | AUTO      | 3  | SELECT id FROM sales JOIN shops USING (shop)
          0 | AUTO      | 99 | SELECT 1 FROM shops s JOIN shops t USING (shop)
          0 | AUTO      | 1  | SELECT id FROM sales JOIN buyers USING (buyer)
          2 | AUTO      | 8  | SELECT id FROM sales JOIN buyers USING (buyer)
          0 | AUTO      | 8  | SELECT note FROM sales JOIN buyers USING (buyer)
          2 | AUTO      | 30 | SELECT note FROM sales JOIN buyers USING (buyer)
          0 | BROADCAST | 8  | SELECT id FROM sales JOIN buyers USING (buyer)
          2 | AUTO      | 3  | SELECT id FROM shops LEFT JOIN sales USING (shop)
          0 | BROADCAST | 3  | SELECT id FROM shops LEFT JOIN sales USING (shop)
          0 | BROADCAST | 3  | SELECT 1 FROM shops WHERE shop IN (SELECT shop FROM sales)
          2 | BROADCAST | 3  | SELECT id FROM shops FULL JOIN sales USING (shop)
          2 | SHUFFLE   | 1  | SELECT id FROM sales JOIN shops USING (shop)
          0 | SHUFFLE   | 3  | SELECT id FROM sales JOIN shops ON id < region
          0 | SHUFFLE   | 3  | SELECT id FROM sales WHERE shop NOT IN (SELECT shop FROM shops)
          """)
  void aJoinMovesTheFewerBytesUnlessTold(int shuffles, Joins joins, int shards, String sql) {
    assertThat(shuffles(sql, shards, Warehouse.joining(joins))).isEqualTo(shuffles);
  }

  @Test
  void aBuildSideTooLargeForEveryNodeIsShuffled() {
    String sql = "SELECT note FROM sales JOIN buyers USING (buyer)";
    assertThat(shuffles(sql, 2, Settings.DEFAULT)).isZero();
    assertThat(shuffles(sql, 2, new Settings(Joins.AUTO, 16, 16, 4 << 20, false))).isEqualTo(2);
  }

  @Test
  void aShuffleKeepsItsJoinFilterOnlyOnOneShard() {
    String sql = "SELECT id FROM sales JOIN shops USING (shop) WHERE region = 1";
    assertThat(warehouse.explain(sql, 1, SHUFFLE)).contains("keeps shop");
    assertThat(warehouse.explain(sql, 3, SHUFFLE)).doesNotContain("keeps");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 | a JOIN b ON a.k = b.k JOIN c ON c.k = b.k
          3 | a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON c.k = a.k AND z = x
          2 | (SELECT k, SUM(x) x FROM a GROUP BY k) a LEFT JOIN c ON c.k = a.k
          4 | a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON z = x
          4 | a LEFT JOIN b ON a.k = b.k AND x = y LEFT JOIN c ON c.k = a.k
          4 | a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON c.k IS NOT DISTINCT FROM b.k
          4 | a FULL JOIN b ON a.k = b.k LEFT JOIN c ON c.k IS NOT DISTINCT FROM a.k
          """)
  void rowsThatAreAlreadyOnTheRightNodeStay(int shuffles, String from) {
    String sql = "SELECT * FROM " + from;
    assertThat(shuffles(sql, 3, SHUFFLE)).isEqualTo(shuffles);
    warehouse.assertKeepsMeaning(sql);
  }

  @ParameterizedTest
  @CsvSource({"16, 16, 0", "17, 16, 1", "256, 16, 1", "257, 16, 2", "3, 2, 1", "9, 2, 3"})
  void noMixerMergesMoreThanItsFanIn(int shards, int fanIn, int levels) {
    String sql = "SELECT MOD(shop, 2), COUNT(*), AVG(shop) FROM sales GROUP BY 1 ORDER BY 1";
    PlannedQuery query =
        warehouse.plan(sql, shards, new Settings(Joins.AUTO, fanIn, 16, Long.MAX_VALUE, false));
    assertThat(query.plan().stages())
        .filteredOn(stage -> stage.placement() == Placement.RELAY)
        .hasSize(levels);
    assertThat(query.plan().mergesInMixer()).isTrue();
    assertThat(warehouse.run(query))
        .containsExactly(List.of(0L, 100_000L, 24.0), List.of(1L, 100_000L, 25.0));
  }

  @Test
  void onlyTheMixersOwnAggregateHasIntermediateMixers() {
    String sql = "SELECT COUNT(*) FROM sales WHERE id > (SELECT AVG(age) FROM buyers)";
    assertThat(warehouse.explain(sql, 20)).containsOnlyOnce("Merge aggregate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | 3 | SELECT note FROM sales ORDER BY buyer
          false | 1 | SELECT note FROM sales ORDER BY buyer
          false | 3 | SELECT id FROM sales ORDER BY buyer
          false | 3 | SELECT note FROM sales ORDER BY buyer LIMIT 10
          """)
  void aLargeSortIsSpreadOverTheShards(boolean byRange, int shards, String sql) {
    assertThat(warehouse.explain(sql, shards).contains("Shuffle by range")).isEqualTo(byRange);
  }

  @Test
  void theSampleComesFromASecondScanOnlyWhereThatIsCheap() {
    assertThat(warehouse.explain("SELECT n FROM mixed WHERE i > 0 ORDER BY s", 3, SHUFFLE))
        .containsSubsequence(
            "Scan mixed", "Top 1000", "Scan mixed", "Shuffle by range", "Sort by s", "in order");
    assertThat(warehouse.explain("SELECT n FROM mixed JOIN c ON z = i ORDER BY s", 3, SHUFFLE))
        .containsOnlyOnce("Scan mixed")
        .contains("Shuffle by range");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mixed ORDER BY n DESC",
        "mixed ORDER BY i, s DESC, n",
        "mixed ORDER BY i DESC NULLS FIRST, f, n",
        "mixed ORDER BY f DESC, i NULLS LAST, f, n",
        "mixed ORDER BY n > 4990, n",
        "mixed WHERE MOD(n, 2) = 3 ORDER BY n",
        "mixed JOIN shops ON shop = i ORDER BY s NULLS LAST, region DESC, n",
        "(SELECT n FROM mixed UNION ALL SELECT -shop FROM shops) ORDER BY n"
      })
  void aSortByRangeGivesTheOrderOfASortInOneLane(String from) {
    String sql = "SELECT n FROM " + from;
    assertThat(warehouse.explain(sql, 1, SHUFFLE)).contains("Shuffle by range");
    assertThat(warehouse.run(warehouse.plan(sql, 1, SHUFFLE))).isEqualTo(warehouse.run(sql, 1));
  }

  private static int shuffles(String sql, int shards, Settings settings) {
    List<Exchange> exchanges = warehouse.plan(sql, shards, settings).plan().exchanges();
    return Lists.filter(exchanges, it -> it.distribution() == Distribution.HASH).size();
  }
}
