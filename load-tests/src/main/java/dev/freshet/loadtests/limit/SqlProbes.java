package dev.freshet.loadtests.limit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The limits on SQL text, on what it expands to, and on the values that it makes.
final class SqlProbes {
  private static final String DEEP = "nested too deeply";
  private static final String COMPLEX = "too complex";
  private static final String BATCH = "of strings or arrays for one batch";
  private static final String ARRAY = "an array in a function has more than";
  private static final String MEGABYTE = "REPEAT('x', 1048576)";

  private SqlProbes() {}

  static List<Probe> all() {
    return Stream.of(text(), expansion(), tables(), values(), scripts())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Probe> text() {
    return List.of(
        sql("SQL length", "query is too large", "SELECT 1" + " ".repeat((4 << 20) - 7)),
        sql("SQL parts", "SQL text has more than", "SELECT [0" + ",1".repeat(510_000) + "]"),
        sql("Parentheses", DEEP, "SELECT " + "(".repeat(101) + "1" + ")".repeat(101)),
        sql("Chain of operators", DEEP, "SELECT 1" + " + 1".repeat(550)),
        sql("Nested CASE", DEEP, "SELECT " + nested("CASE WHEN TRUE THEN ", "1", " END", 1100)),
        sql("Nested blocks", DEEP, nested("BEGIN ", "SELECT 1;", " END;", 1100)),
        sql(
            "Grouping sets",
            "4096",
            "SELECT 1 FROM UNNEST([1]) x GROUP BY CUBE(x" + ", x".repeat(12) + ")"));
  }

  private static List<Probe> expansion() {
    String doubling = "SELECT x FROM {} UNION ALL SELECT x FROM {}";
    return List.of(
        sql("Chain of WITH queries", DEEP, with("SELECT 1 x", "SELECT x FROM {}", 210)),
        sql("Doubling WITH queries", COMPLEX, with("SELECT 1 x", doubling, 12)),
        sql(
            "Doubling a long WITH query",
            COMPLEX,
            with("SELECT 1 IN (0" + ",1".repeat(1000) + ") x", doubling, 9)),
        afterSetUp(
            "Doubling views",
            COMPLEX,
            "CREATE SCHEMA views; CREATE VIEW views.t0 AS SELECT 1 x;"
                + steps(
                    "CREATE VIEW views.t%d AS SELECT x FROM views.{}"
                        + " UNION ALL SELECT x FROM views.{}".repeat(15)
                        + ";",
                    2),
            "SELECT x FROM views.t2" + " UNION ALL SELECT x FROM views.t2".repeat(18)),
        sql(
            "Doubling functions",
            COMPLEX,
            "CREATE TEMP FUNCTION t0(x ANY TYPE) AS (x + 1);"
                + steps("CREATE TEMP FUNCTION t%d(x ANY TYPE) AS ({}(x) + {}(x));", 12)
                + "SELECT t12(1)"),
        sql("Doubling columns", "20000 columns", with("SELECT 1 x", "SELECT *, * FROM {}", 15)),
        sql(
            "Doubling a STRUCT",
            "20000 fields",
            with("SELECT 1 x", "SELECT STRUCT(x AS a, x AS b) x FROM {}", 14)),
        sql("Nested STRUCT", "100 deep", with("SELECT 1 x", "SELECT STRUCT(x) x FROM {}", 101)),
        sql(
            "Recursion",
            "500",
            "WITH RECURSIVE r AS (SELECT 1 n UNION ALL SELECT n + 1 FROM r) SELECT MAX(n) FROM r"));
  }

  private static List<Probe> tables() {
    String columns =
        IntStream.range(0, 10_001).mapToObj(i -> "c" + i + " INT64").collect(joining(","));
    return List.of(
        afterSetUp(
            "Columns of a table",
            "Too many columns",
            "CREATE SCHEMA wide",
            "CREATE TABLE wide.t (" + columns + ")"),
        afterSetUp(
            "Partitions",
            "100000 partitions",
            "CREATE SCHEMA fine",
            """
            CREATE TABLE fine.t PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 1000000))
            AS SELECT n FROM UNNEST(GENERATE_ARRAY(0, 210000)) n
            """),
        sql(
            "Row size",
            "a row of the result is larger",
            "SELECT x" + ", x".repeat(20) + " FROM UNNEST([" + MEGABYTE + "]) x"));
  }

  private static List<Probe> values() {
    String output = "exceeds max allowed output size";
    String string = "a string in a function is larger";
    String copies = "ARRAY(SELECT " + MEGABYTE + " FROM UNNEST([1, 2]))";
    return List.of(
        sql("REPEAT", output, "SELECT REPEAT('x', 1048577)"),
        sql("LPAD", output, "SELECT LPAD('x', 1048577)"),
        sql("REPLACE", output, "SELECT REPLACE(REPEAT('x', 524289), 'x', 'yy')"),
        sql("FORMAT", output, "SELECT FORMAT('%1048577d', 1)"),
        sql("GENERATE_ARRAY", "too many elements", "SELECT GENERATE_ARRAY(0, 10000000)"),
        sql("A generated array's memory", BATCH, "SELECT GENERATE_ARRAY(0, 5500000)"),
        sql(
            "GENERATE_DATE_ARRAY",
            BATCH,
            "SELECT GENERATE_DATE_ARRAY(DATE(y, 1, 1), '9999-12-31') FROM UNNEST([1, 2]) y"),
        sql(
            "CONCAT",
            BATCH,
            "SELECT CONCAT(x" + ", x".repeat(41) + ") FROM UNNEST([" + MEGABYTE + "]) x"),
        sql(
            "REGEXP_REPLACE",
            string,
            "SELECT REGEXP_REPLACE(REPEAT('x', 16), 'x', " + MEGABYTE + ")"),
        sql(
            "ARRAY_TO_STRING",
            string,
            "SELECT ARRAY_TO_STRING(SPLIT(REPEAT(',', 16)), " + MEGABYTE + ")"),
        sql(
            "ARRAY_CONCAT",
            BATCH,
            "SELECT ARRAY_CONCAT(x" + ", x".repeat(20) + ") FROM (SELECT " + copies + " x)"),
        sql(
            "An array of long strings",
            BATCH,
            "SELECT ARRAY_LENGTH([CAST(n AS STRING), "
                + MEGABYTE
                + "]) FROM UNNEST(GENERATE_ARRAY(1, 42)) n"),
        sql("TO_HEX", string, "SELECT " + nested("TO_HEX(CAST(", MEGABYTE, " AS BYTES))", 4)),
        sql("TO_JSON_STRING", string, "SELECT " + nested("TO_JSON_STRING(", "'x'", ")", 23)),
        sql("SPLIT", ARRAY, "SELECT SPLIT(REPEAT(',', 1048576))"),
        sql("TO_CODE_POINTS", ARRAY, "SELECT TO_CODE_POINTS(" + MEGABYTE + ")"),
        sql("REGEXP_EXTRACT_ALL", ARRAY, "SELECT REGEXP_EXTRACT_ALL(" + MEGABYTE + ", 'x')"),
        sql("An array as an argument", ARRAY, "SELECT TO_JSON(GENERATE_ARRAY(0, 1048576))"),
        sql(
            "PARSE_JSON",
            "a JSON value has more",
            "SELECT PARSE_JSON(CONCAT('[', x, x, '0]')) FROM UNNEST([REPEAT('{},', 260000)]) x"),
        sql("Nested JSON", "500 deep", "SELECT PARSE_JSON('" + nested("[", "1", "]", 501) + "')"),
        sql("JSON_SET", "1000000", "SELECT JSON_SET(JSON '[]', '$[1000000]', 1)"),
        sql(
            "STRING_AGG",
            "a column in memory",
            "SELECT LENGTH(STRING_AGG(" + MEGABYTE + ")) FROM UNNEST(GENERATE_ARRAY(1, 84))"),
        sql(
            "A regular expression",
            "regular expression",
            "SELECT REGEXP_CONTAINS('a', '(a{1000}){101}')"));
  }

  private static List<Probe> scripts() {
    return List.of(
        sql("Script steps", "1000000 steps", "LOOP END LOOP"),
        sql("A variable", "variable", "DECLARE x STRING DEFAULT CONCAT(" + MEGABYTE + ", 'x')"),
        afterSetUp(
            "Nested calls",
            "50",
            "CREATE SCHEMA calls; CREATE PROCEDURE calls.again() BEGIN CALL calls.again(); END",
            "CALL calls.again()"));
  }

  private static Probe sql(String name, String refusal, String sql) {
    return new Probe(name, refusal, trial -> trial.freshet.query(sql));
  }

  private static Probe afterSetUp(String name, String refusal, String setUp, String sql) {
    return new Probe(
        name,
        refusal,
        trial -> {
          trial.freshet.query(setUp);
          trial.restartClock();
          trial.freshet.query(sql);
        });
  }

  private static String nested(String before, String inside, String after, int depth) {
    return before.repeat(depth) + inside + after.repeat(depth);
  }

  private static String with(String first, String step, int count) {
    return "WITH t0 AS (%s)%s SELECT * FROM t%d"
        .formatted(first, steps(", t%d AS (" + step + ")", count), count);
  }

  /// Numbers the steps from 1, and puts the name of the one before in place of `{}`.
  private static String steps(String step, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> step.formatted(i).replace("{}", "t" + (i - 1)))
        .collect(joining());
  }
}
