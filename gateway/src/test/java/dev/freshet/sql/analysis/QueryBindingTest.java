package dev.freshet.sql.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.sql.relation.Relation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryBindingTest {
  private final Shop shop = new Shop();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT 1, id, 2, o.ID, 3 AS id_1 FROM orders o -> f0_ INT64, id INT64, f1_ INT64, ID_2 INT64, id_1 INT64
          SELECT * EXCEPT (id) REPLACE (1 AS city) FROM cities -> city INT64, country STRING
          SELECT buyer.* FROM orders -> name STRING, age INT64
          SELECT c FROM (SELECT 1 AS a) c -> c STRUCT<a INT64>
          SELECT AS STRUCT 1 AS a, 'x' AS b -> a INT64, b STRING
          SELECT v.a, a FROM (SELECT AS VALUE STRUCT(1 AS a)) v -> a INT64, a_1 INT64
          SELECT * FROM UNNEST([STRUCT(1 AS a)]) WITH OFFSET -> a INT64, offset INT64
          SELECT tags FROM (SELECT tags AS t FROM orders) o, (SELECT 1 AS tags) -> tags INT64
          SELECT t, units FROM orders o, o.tags t LEFT JOIN o.lines -> t STRING, units INT64
          SELECT * FROM (SELECT 1 a, 2 id) JOIN cities USING (id) -> id INT64, a INT64, city STRING, country STRING
          SELECT id FROM orders FULL JOIN cities USING (id) -> id NUMERIC
          SELECT x FROM UNNEST([1]) x JOIN UNNEST([2]) x USING (x) -> x INT64
          SELECT 1 FROM orders shop, shop.cities -> f0_ INT64
          SELECT NULL a, 0.5 b, '2026-01-31' c UNION ALL SELECT city, total, day FROM orders -> a STRING, b NUMERIC, c DATE
          WITH orders AS (SELECT city FROM orders), b AS (SELECT * FROM ORDERS) SELECT * FROM b -> city STRING
          SELECT DATE(placed) AS placed FROM orders GROUP BY placed -> placed DATE
          SELECT (id + 1) * 2 AS n FROM orders o GROUP BY o.id + 1 -> n INT64
          """)
  void namesAndTypesTheResult(String sql, String schema) {
    assertThat(shop.schema(sql)).isEqualTo(schema);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT 1 / SUM(id) FROM orders GROUP BY city HAVING SUM(id) > 0 -> Project Filter Aggregate[1] Scan
          SELECT city, id + 1, 7, COUNT(*) FROM orders GROUP BY ALL -> Project Aggregate[2] Project Scan
          SELECT DISTINCT id + 1 FROM orders ORDER BY id + 1 LIMIT 1 -> Limit Sort Aggregate[1] Project Scan
          SELECT SUM((SELECT o.id)) FROM orders o -> Aggregate[0] ApplyScalar Scan
          SELECT (SELECT o.id) FROM orders o GROUP BY id -> ApplyScalar Aggregate[1] Scan
          SELECT (SELECT o.id) FROM orders o GROUP BY 1 -> Aggregate[1] ApplyScalar Scan
          SELECT SUM(id) n FROM orders HAVING n + 1 IN (SELECT 1) -> Filter ApplyIn Project Aggregate[0] Scan
          SELECT o.id FROM orders o JOIN cities c ON EXISTS (SELECT o.id, c.id) -> Filter ApplyExists INNER Scan
          SELECT o.id FROM orders o LEFT JOIN cities c ON EXISTS (SELECT o.id) -> LEFT ApplyExists Scan
          SELECT t FROM orders LEFT JOIN UNNEST(tags) t ON t = city -> Unnest Scan
          SELECT t FROM orders JOIN UNNEST(['a']) t ON t = city -> INNER Scan
          SELECT city FROM orders EXCEPT DISTINCT SELECT city FROM cities -> Aggregate[1] ANTI Scan
          """)
  void stacksOperators(String sql, String leftSpine) {
    assertThat(spine(shop.select(sql).root())).isEqualTo(leftSpine);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT 1 + id, SUM(id) FROM orders -> SELECT list expression references column id which is neither grouped nor aggregated at [1:12]
          SELECT (SELECT id) FROM orders GROUP BY city -> SELECT list expression references column id which is neither grouped nor aggregated at [1:16]
          SELECT DISTINCT city FROM orders ORDER BY id -> ORDER BY clause expression references column id which is not visible after SELECT DISTINCT at [1:43]
          SELECT id FROM orders WHERE SUM(id) > 1 -> Aggregate function SUM not allowed in WHERE clause at [1:29]
          SELECT SUM(id) AS id FROM orders HAVING SUM(id) > 1 -> Aggregations of aggregations are not allowed at [1:41]
          SELECT SUM(id) FROM orders GROUP BY 1 -> Column 1 contains an aggregation function, which is not allowed in GROUP BY at [1:37]
          SELECT id FROM orders WHERE id -> WHERE clause should return type BOOL, but returns INT64 at [1:29]
          SELECT id FROM orders ORDER BY tags -> ORDER BY does not support expressions of type ARRAY<STRING> at [1:32]
          SELECT id FROM orders, cities -> Column name id is ambiguous at [1:8]
          SELECT 1 FROM orders o, o.tagz -> Name tagz not found inside o; Did you mean tags? at [1:25]
          SELECT 1 FROM orders, orders -> Duplicate table alias orders in the same FROM clause at [1:23]
          SELECT 1 FROM orders o, (SELECT o.id) -> Unrecognized name: o at [1:33]
          SELECT 1 FROM orders o FULL JOIN o.tags ON TRUE -> Array scan is not allowed with FULL JOIN at [1:24]
          SELECT 1 UNION ALL SELECT 'a' -> Column 1 in UNION ALL has incompatible types: INT64, STRING at [1:20]
          WITH unused AS (SELECT x) SELECT 1 -> Unrecognized name: x at [1:24]
          SELECT 1 LIMIT -1 -> LIMIT expects a non-negative integer literal or parameter at [1:16]
          SELECT 1 FROM Orders -> Not found: Table local:shop.Orders at [1:15]
          SELECT 1 FROM a-1.b.c -> Not found: Dataset a-1:b at [1:15]
          """)
  void saysWhatIsWrong(String sql, String message) {
    assertThatThrownBy(() -> shop.run(sql)).hasMessage(message);
  }

  @Test
  void keepsVolatileValuesApart() {
    String sql = "SELECT RAND(), RAND(), SUM(RAND()), SUM(RAND()) FROM orders GROUP BY 1, 2";
    var group = (Relation.Aggregate) shop.select(sql).root();

    assertThat(group.keys()).hasSize(2);
    assertThat(group.measures())
        .extracting(Relation.Measure::inputs)
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void bindsLongListsAndTheDeepestNesting() {
    assertThat(shop.schema("SELECT 1 AS a" + " UNION ALL SELECT 0.5".repeat(5_000)))
        .isEqualTo("a FLOAT64");
    assertThat(shop.schema("SELECT id IN (0" + ", 1".repeat(20_000) + ") AS a FROM orders"))
        .isEqualTo("a BOOL");
    assertThat(shop.schema("SELECT id" + " + id".repeat(450) + " AS a FROM orders GROUP BY id"))
        .isEqualTo("a INT64");
    assertThat(shop.schema("SELECT " + "(SELECT ".repeat(90) + "1" + ")".repeat(90)))
        .isEqualTo("f0_ INT64");
  }

  @Test
  void boundsTheExpansionOfWithQueries() {
    assertThatThrownBy(() -> shop.run(chain(40, "SELECT 1 FROM t%1$d a, t%1$d b")))
        .hasMessageStartingWith("Resources exceeded: the query is too complex");
    assertThatThrownBy(() -> shop.run(chain(1_000, "SELECT 1 FROM t%d")))
        .hasMessageStartingWith("Resources exceeded: the query is nested too deeply");
  }

  private static String chain(int length, String link) {
    return IntStream.range(0, length)
        .mapToObj(i -> ", t" + (i + 1) + " AS (" + link.formatted(i) + ")")
        .collect(joining("", "WITH t0 AS (SELECT 1)", " SELECT 1 FROM t" + length));
  }

  private static String spine(Relation relation) {
    return switch (relation) {
      case Relation.Project project -> "Project " + spine(project.input());
      case Relation.Filter filter -> "Filter " + spine(filter.input());
      case Relation.Sort sort -> "Sort " + spine(sort.input());
      case Relation.Limit limit -> "Limit " + spine(limit.input());
      case Relation.Unnest unnest -> "Unnest " + spine(unnest.input());
      case Relation.ApplyScalar apply -> "ApplyScalar " + spine(apply.input());
      case Relation.ApplyExists apply -> "ApplyExists " + spine(apply.input());
      case Relation.ApplyIn apply -> "ApplyIn " + spine(apply.input());
      case Relation.Join join -> join.kind() + " " + spine(join.left());
      case Relation.Aggregate group ->
          "Aggregate[" + group.keys().size() + "] " + spine(group.input());
      default -> relation.getClass().getSimpleName();
    };
  }
}
