package dev.freshet.sql.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.sql.syntax.FromItem.PathItem;
import dev.freshet.sql.syntax.SqlExpression.BytesLiteral;
import dev.freshet.sql.syntax.SqlExpression.Dot;
import dev.freshet.sql.syntax.SqlExpression.IntegerLiteral;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.sql.syntax.SqlExpression.Operation;
import dev.freshet.sql.syntax.SqlExpression.StringLiteral;
import dev.freshet.sql.syntax.SqlQuery.Select;
import dev.freshet.sql.syntax.SqlQuery.SetOperation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      textBlock =
          """
          a + b * c - d -> (SUBTRACT (ADD a (MULTIPLY b c)) d)
          a | b ^ c & d >> e + f -> (BIT_OR a (BIT_XOR b (BIT_AND c (SHIFT_RIGHT d (ADD e f)))))
          a OR b AND NOT c = d OR e -> (OR a (AND b (NOT (EQUAL c d))) e)
          a NOT BETWEEN b AND c AND d -> (AND (NOT (BETWEEN a b c)) d)
          a IS NOT DISTINCT FROM b || c -> (NOT (IS_DISTINCT_FROM a (CONCAT b c)))
          - a.b * - - 1 -> (MULTIPLY (NEGATE a.b) (NEGATE -1))
          a-1 -> (SUBTRACT a 1)
          a IN (-9223372036854775808, 0xFF) -> (IN a -9223372036854775808 255)
          ((SELECT 1) + 2) -> (ADD ScalarSubquery 2)
          ((SELECT 1) UNION ALL (SELECT 2)) -> ScalarSubquery
          a IN ((SELECT 1)) -> InSubquery
          a IN ((SELECT 1), 2) -> (IN a ScalarSubquery 2)
          t.select /* c */ + `a b` # c -> (ADD t.select a b)
          """)
  void appliesPrecedence(String sql, String tree) {
    assertThat(draw(SqlParser.parseExpression(sql))).isEqualTo(tree);
  }

  @Test
  void unescapesLiterals() {
    assertThat(string("'a\\n\\x41\\101\\u00e9\\U0001F600\\''")).isEqualTo("a\nAAé😀'");
    assertThat(string("r'\\d\\''")).isEqualTo("\\d\\'");
    assertThat(string("'''it's\r\n''a'' '''")).isEqualTo("it's\n''a'' ");
    assertThat(string("'' \"b\"")).isEqualTo("b");
    assertThat(((BytesLiteral) SqlParser.parseExpression("b'\\xffé'")).value())
        .containsExactly(0xff, 0xc3, 0xa9);
  }

  @ParameterizedTest
  @CsvSource({
    "my-project.shop.orders o, my-project shop orders",
    "my-project-123.shop.2026_orders AS o, my-project-123 shop 2026_orders",
    "`my-project.shop`.order, my-project shop order",
    "a-1.`shop`.`a b`, a-1 shop a b"
  })
  void splitsPaths(String path, String parts) {
    var select = (Select) SqlParser.parseQuery("SELECT 1, FROM " + path).body();
    assertThat(String.join(" ", ((PathItem) select.from()).path().parts())).isEqualTo(parts);
  }

  @Test
  void keepsAViewsOwnText() {
    var view =
        SqlParser.parseScript("; CREATE VIEW v AS SELECT '😀' /* a */ AS a -- b\n;;").getFirst();
    assertThat(((Definition.CreateView) view).sql()).isEqualTo("SELECT '😀' /* a */ AS a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT FROM t -> SELECT list must not be empty at [1:8]
          SELECT (1 -> Expected ")" but got end of script at [1:10]
          SELECT a b c -> Expected end of input but got identifier "c" at [1:12]
          SELECT 1 + -> Unexpected end of script at [1:11]
          SELECT a FROM t ORDER a -> Expected keyword BY but got identifier "a" at [1:23]
          SELEC 1 -> Unexpected identifier "SELEC" at [1:1]
          SELECT 1 AS over -> Unexpected keyword OVER at [1:13]
          SELECT a,, f(b) -> Expected end of input but got "," at [1:10]
          SELECT a FROM t WHERE default = 1 -> Unexpected keyword DEFAULT at [1:23]
          SELECT 'a -> Unclosed string literal at [1:8]
          SELECT 1 /* a -> Unclosed comment at [1:10]
          SELECT $1 -> Illegal input character "$" at [1:8]
          SELECT 1a -> Missing whitespace between literal and alias at [1:8]
          SELECT '\\d' -> Illegal escape sequence: \\d at [1:8]
          SELECT 1 UNION SELECT 2 -> Expected keyword ALL or keyword DISTINCT but got keyword SELECT at [1:16]
          -- nothing -> Unexpected end of script at [1:11]
          """)
  void placesSyntaxErrors(String sql, String message) {
    assertThatThrownBy(() -> SqlParser.parseScript(sql)).hasMessage("Syntax error: " + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT 1 |> CALL f() -> the pipe operator CALL
          SELECT * FROM t UNPIVOT(v FOR k IN (t.a, t.b)) -> qualified columns in UNPIVOT
          SELECT * FROM shop.events_* -> wildcard tables without backticks
          SELECT * FROM shop.recent(TABLE t) -> table arguments
          SELECT 1; undrop schema s -> the UNDROP statement
          CREATE OR REPLACE TEMP AGGREGATE FUNCTION f() AS (1) -> CREATE AGGREGATE FUNCTION
          """)
  void namesWhatIsNotBuilt(String sql, String feature) {
    assertThatThrownBy(() -> SqlParser.parseScript(sql))
        .hasMessageStartingWith("Not implemented: " + feature + " at [");
  }

  @Test
  void boundsNesting() {
    for (String deep :
        List.of(
            "(".repeat(5_000) + "1" + ")".repeat(5_000),
            "[".repeat(5_000) + "1" + "]".repeat(5_000),
            "CASE WHEN a THEN ".repeat(5_000) + "1" + " END".repeat(5_000),
            "NOT ".repeat(5_000) + "a",
            "a" + " + a".repeat(5_000),
            "a" + ".a".repeat(5_000),
            "1 FROM t" + ", t".repeat(5_000))) {
      assertThatThrownBy(() -> SqlParser.parseScript("SELECT " + deep))
          .hasMessageStartingWith("Resources exceeded: the query is nested too deeply at [1:");
    }
  }

  @Test
  void keepsLongListsFlat() {
    assertThat(((Operation) SqlParser.parseExpression("a" + " OR a".repeat(20_000))).operands())
        .hasSize(20_001);
    var union = SqlParser.parseQuery("SELECT 1" + " UNION ALL SELECT 1".repeat(20_000)).body();
    assertThat(((SetOperation) union).inputs()).hasSize(20_001);
  }

  private static String string(String sql) {
    return ((StringLiteral) SqlParser.parseExpression(sql)).value();
  }

  private static String draw(SqlExpression expression) {
    return switch (expression) {
      case Name name -> name.text();
      case Dot dot -> draw(dot.base()) + "." + dot.field();
      case IntegerLiteral integer -> Long.toString(integer.value());
      case Operation operation ->
          operation.operands().stream()
              .map(SqlParserTest::draw)
              .collect(joining(" ", "(" + operation.operator() + " ", ")"));
      default -> expression.getClass().getSimpleName();
    };
  }
}
