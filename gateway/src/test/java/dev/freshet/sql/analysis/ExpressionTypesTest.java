package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Relation;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTypesTest {
  private final Shop shop = new Shop();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          NULL -> INT64
          NULL + NULL -> INT64
          id / 2 -> FLOAT64
          id * 0.5 -> FLOAT64
          total * id -> NUMERIC
          100.00 * total -> NUMERIC
          total * +0.5 -> NUMERIC
          IF(TRUE, city, ERROR('no')) -> STRING
          TIME('2026-01-31 12:00:00') -> TIME
          SAFE_CAST(STRUCT('x' AS a) AS STRUCT<a DATE>) -> STRUCT<a DATE>
          total * weight -> FLOAT64
          total * 1e100 -> FLOAT64
          SQRT(id) -> FLOAT64
          total * BIGNUMERIC '2' * 0.5 * id -> BIGNUMERIC
          BIGNUMERIC '2' * weight -> FLOAT64
          COALESCE(total, BIGNUMERIC '2', 0.5) -> BIGNUMERIC
          day - day -> INTERVAL
          ROUND(total, 1) -> NUMERIC
          COALESCE(NULL, total, 0.5, id) -> NUMERIC
          IF(TRUE, id, 0.5) -> FLOAT64
          IFNULL(day, '2026-01-31') -> DATE
          CASE city WHEN 'Oslo' THEN day ELSE CURRENT_DATETIME END -> DATETIME
          day + INTERVAL 1 DAY -> DATETIME
          DATE_ADD(@day, INTERVAL '1' MONTH) -> DATE
          DATE_TRUNC(day, WEEK(MONDAY)) -> DATE
          EXTRACT(DATE FROM placed AT TIME ZONE 'Europe/Oslo') -> DATE
          city || id -> STRING
          [] -> ARRAY<INT64>
          IF(TRUE, [], tags) -> ARRAY<STRING>
          [STRUCT(1 AS a, NULL AS b), (2.5, 'x'), NULL] -> ARRAY<STRUCT<a FLOAT64, b STRING>>
          STRUCT(id, 1) -> STRUCT<id INT64, _field_2 INT64>
          CAST((NULL, '1') AS STRUCT<a DATE, b INT64>) -> STRUCT<a DATE, b INT64>
          lines[SAFE_ORDINAL(1)].sku -> STRING
          buyer[1] -> INT64
          (id, city) IN ((1, 'Oslo'), (2, NULL)) -> BOOL
          ARRAY(SELECT AS STRUCT sku FROM o.lines) -> ARRAY<STRUCT<sku STRING>>
          IF(? > 0, ?, NULL) -> BOOL
          """)
  void givesBigQuerysType(String expression, String type) {
    assertThat(shop.schema("SELECT " + expression + " AS x FROM orders o")).isEqualTo("x " + type);
  }

  @Test
  void convertsLiteralsFromTheirText() {
    assertThat(arguments("total BETWEEN 0.05 AND 12345678901234567890.123456789"))
        .endsWith(
            new Literal(new BigDecimal("0.05"), NUMERIC),
            new Literal(new BigDecimal("12345678901234567890.123456789"), NUMERIC));
    assertThat(arguments("day = @DAY")).endsWith(new Literal(LocalDate.of(2026, 1, 31), DATE));
    assertThat(arguments("weight > 1")).endsWith(new Literal(1.0, FLOAT64));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          cty -> Unrecognized name: cty; Did you mean city? at [1:8]
          o.totl -> Name totl not found inside o; Did you mean total? at [1:10]
          buyer.x -> Field name x does not exist in STRUCT<name STRING, age INT64> at [1:14]
          tags.x -> Cannot access field x on a value with type ARRAY<STRING> at [1:13]
          city = id -> No matching signature for operator = for argument types: STRING, INT64.
          day = city -> No matching signature for operator = for argument types: DATE, STRING.
          tags = tags -> No matching signature for operator =
          DIV(1.5, 2) -> No matching signature for function DIV
          day = 'x' -> Could not cast literal "x" to type DATE at [1:8]
          DATE '2026-02-30' -> Invalid DATE literal: "2026-02-30" at [1:8]
          CAST(day AS INT64) -> Invalid cast from DATE to INT64 at [1:8]
          [1, 'a'] -> Array elements of types {INT64, STRING} do not have a common supertype
          [tags] -> Cannot construct array with element type ARRAY<STRING>
          1 + lenght(city) -> Function not found: lenght; Did you mean length? at [1:12]
          `$add`(1, 2) -> Function not found: $add
          SUM(SUM(id)) -> Aggregations of aggregations are not allowed at [1:8]
          (SELECT 1, 2) -> Scalar subquery cannot have more than one column
          @missing -> Query parameter 'missing' not found at [1:8]
          ST_X(1) -> Not implemented: the function ST_X at [1:8]
          JSON '1' = JSON '1' -> No matching signature for operator =
          CAST(NULL AS GEOGRAPHY) -> Not implemented: the GEOGRAPHY type
          """)
  void saysWhatIsWrong(String expression, String message) {
    assertThatThrownBy(() -> shop.run("SELECT " + expression + " FROM orders o"))
        .hasMessageStartingWith(message);
  }

  @Test
  void placesABadDatePart() {
    assertThatThrownBy(() -> shop.run("SELECT 1, DATE_ADD(day, INTERVAL 1 HOUR) FROM orders"))
        .hasMessageContaining("HOUR")
        .hasMessageEndingWith("at [1:11]");
  }

  private List<Expr> arguments(String condition) {
    var filter = (Relation.Filter) shop.select("SELECT id FROM orders WHERE " + condition).root();
    return ((Call) filter.condition()).arguments();
  }
}
