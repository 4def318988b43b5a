package dev.freshet.loadtests.fuzz;

import static dev.freshet.loadtests.fuzz.Kind.BOOL;
import static dev.freshet.loadtests.fuzz.Kind.DATE;
import static dev.freshet.loadtests.fuzz.Kind.FLOAT;
import static dev.freshet.loadtests.fuzz.Kind.INT;
import static dev.freshet.loadtests.fuzz.Kind.INTS;
import static dev.freshet.loadtests.fuzz.Kind.NUMERIC;
import static dev.freshet.loadtests.fuzz.Kind.PAIRS;
import static dev.freshet.loadtests.fuzz.Kind.STRING;
import static dev.freshet.loadtests.fuzz.Kind.TIMESTAMP;
import static dev.freshet.loadtests.fuzz.Term.SAFE;
import static dev.freshet.loadtests.fuzz.Term.UNBOUNDED;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;

/// The scalar functions and operators, each with its spelling in both dialects.
final class Calls {
  static final Sql PAIR = new Sql("STRUCT($0 AS a, $1 AS s)", "struct_pack(a := $0, s := $1)");

  /// DuckDB divides decimals as doubles. This divides them as NUMERIC does, in whole numbers.
  static final String DUCK_MACROS =
      """
      CREATE MACRO nanos(x) AS CAST(CAST(x AS DECIMAL(38,9)) * 1000000000 AS HUGEINT);
      CREATE MACRO quotient(a, b) AS CAST(
        sign(a) * sign(b) * ((2 * abs(nanos(a)) * 1000000000 + abs(nanos(b)))
          // nullif(2 * abs(nanos(b)), 0)) AS DECIMAL(38,0)) * 0.000000001;
      """;

  private static final Bound ANY_SIZE = new Bound((a, _) -> a, false);
  private static final Bound LARGEST = new Bound(Math::max, false);
  private static final Bound SAME = new Bound((a, _) -> a + 1, true);
  private static final Bound SUM = new Bound(Double::sum, true);
  private static final Bound PRODUCT = new Bound((a, b) -> a * b, true);
  private static final Bound QUOTIENT = new Bound((a, _) -> a * 1e9, true);

  private final List<Call> calls = new ArrayList<>();

  Calls() {
    Kind.NUMBERS.forEach(this::arithmetic);
    integers();
    fractions();
    strings();
    times();
    nested();
    for (Kind kind : Kind.values()) {
      conditionals(kind);
    }
  }

  List<Call> returning(Kind kind) {
    return calls.stream().filter(call -> call.result() == kind).toList();
  }

  /// How a result's bound follows from those of the first and last arguments.
  ///
  /// @param needsRoom whether the call could overflow on extreme values
  record Bound(DoubleBinaryOperator ofResult, boolean needsRoom) {}

  record Call(Kind result, Sql template, Bound bound, List<Kind> parameters) {
    /// The call, unless it might overflow.
    Optional<Term> on(List<Term> arguments) {
      double size =
          bound.ofResult().applyAsDouble(arguments.getFirst().bound(), arguments.getLast().bound());
      boolean fits = size <= SAFE && arguments.stream().allMatch(each -> each.bound() <= SAFE);
      Sql sql = template.with(arguments.stream().map(Term::sql).toArray(Sql[]::new));
      return fits || !bound.needsRoom()
          ? Optional.of(new Term(sql, result, size))
          : Optional.empty();
    }
  }

  private void arithmetic(Kind kind) {
    add(kind, "($0 + $1)", SUM, kind, kind);
    add(kind, "($0 - $1)", SUM, kind, kind);
    add(kind, "($0 + $1)", SUM, INT, kind);
    add(kind, "($0 * $1)", PRODUCT, kind, INT);
    add(kind, "(- $0)", SAME, kind);
    add(kind, "ABS($0)", SAME, kind);
  }

  private void integers() {
    add(INT, "MOD($0, 7)", atMost(7), INT);
    add(INT, "MOD($0, NULLIF($1, 0))", SUM, INT, INT);
    add(INT, "IF($1 = 0, 0, DIV($0, $1))", "IF($1 = 0, 0, $0 // nullif($1, 0))", SUM, INT, INT);
    add(INT, "SAFE_ADD($0, $1)", "TRY_CAST($0::HUGEINT + $1 AS BIGINT)", extreme(), INT, INT);
    add(INT, "SAFE_MULTIPLY($0, $1)", "TRY_CAST($0::HUGEINT * $1 AS BIGINT)", extreme(), INT, INT);
    add(INT, "CAST($0 AS INT64)", SAME, NUMERIC);
    add(INT, "CAST($0 AS INT64)", "CAST(round($0) AS BIGINT)", SAME, FLOAT);
    add(INT, "CAST($0 AS INT64)", atMost(1), BOOL);
  }

  private void fractions() {
    Bound product = new Bound((a, b) -> Math.max(a, 1) * Math.max(b, 1), true);
    add(NUMERIC, "($0 * $1)", "CAST($0 * $1 AS DECIMAL(38,9))", product, NUMERIC, NUMERIC);
    add(NUMERIC, "SAFE_DIVIDE($0, $1)", "quotient($0, $1)", QUOTIENT, NUMERIC, NUMERIC);
    add(NUMERIC, "($0 / NULLIF($1, 0))", "quotient($0, $1)", SUM, NUMERIC, INT);
    add(NUMERIC, "ROUND($0, 1)", "CAST(round($0, 1) AS DECIMAL(38,9))", SAME, NUMERIC);
    add(NUMERIC, "FLOOR($0)", "CAST(floor($0) AS DECIMAL(38,9))", SAME, NUMERIC);
    add(NUMERIC, "CAST($0 AS NUMERIC)", "CAST($0 AS DECIMAL(38,9))", ANY_SIZE, INT);
    add(FLOAT, "CAST($0 AS FLOAT64)", "CAST($0 AS DOUBLE)", SAME, INT);
    add(FLOAT, "SAFE_DIVIDE($0, $1)", "($0 / nullif($1, 0))", extreme(), INT, INT);
    add(FLOAT, "CASE WHEN $1 <> 0 THEN $0 / $1 END", extreme(), INT, INT);
    add(FLOAT, "CEIL($0)", SAME, FLOAT);
  }

  private void strings() {
    add(STRING, "($0 || $1)", ANY_SIZE, STRING, STRING);
    add(STRING, "CONCAT($0, '-', $1)", "($0 || '-' || $1)", ANY_SIZE, STRING, STRING);
    add(STRING, "UPPER($0)", ANY_SIZE, STRING);
    add(STRING, "LOWER($0)", ANY_SIZE, STRING);
    add(STRING, "TRIM($0)", ANY_SIZE, STRING);
    add(STRING, "SUBSTR($0, 2)", ANY_SIZE, STRING);
    add(STRING, "SUBSTR($0, 1, ABS(MOD($1, 4)))", ANY_SIZE, STRING, INT);
    add(STRING, "REPLACE($0, 'a', $1)", ANY_SIZE, STRING, STRING);
    add(STRING, "CAST($0 AS STRING)", atMost(0), INT);
    add(STRING, "CAST($0 AS STRING)", atMost(0), DATE);
    add(INT, "LENGTH($0)", atMost(1e6), STRING);
    add(INT, "STRPOS($0, $1)", atMost(1e6), STRING, STRING);
    add(BOOL, "STARTS_WITH($0, $1)", ANY_SIZE, STRING, STRING);
    add(BOOL, "($0 LIKE $1)", ANY_SIZE, STRING, STRING);
    for (String pattern : List.of("a%", "%b", "%a%b%", "_", "_b%")) {
      add(BOOL, "($0 LIKE '" + pattern + "')", ANY_SIZE, STRING);
    }
  }

  private void times() {
    add(DATE, "DATE($0)", "CAST($0 AS DATE)", ANY_SIZE, TIMESTAMP);
    add(DATE, "DATE_ADD($0, INTERVAL MOD($1, 9) DAY)", "($0 + ($1 % 9)::INT)", SAME, DATE, INT);
    add(DATE, "DATE_SUB($0, INTERVAL 1 MONTH)", "($0 - INTERVAL 1 MONTH)::DATE", SAME, DATE);
    add(DATE, "DATE_TRUNC($0, MONTH)", "date_trunc('month', $0)::DATE", ANY_SIZE, DATE);
    add(TIMESTAMP, "TIMESTAMP($0)", "CAST($0 AS TIMESTAMP)", SAME, DATE);
    add(TIMESTAMP, "TIMESTAMP_TRUNC($0, DAY)", "date_trunc('day', $0)", ANY_SIZE, TIMESTAMP);
    add(TIMESTAMP, "TIMESTAMP_ADD($0, INTERVAL 12 HOUR)", "($0 + to_hours(12))", SAME, TIMESTAMP);
    add(INT, "EXTRACT(YEAR FROM $0)", atMost(9999), DATE);
    add(INT, "EXTRACT(DAY FROM $0)", atMost(31), DATE);
    add(INT, "EXTRACT(HOUR FROM $0)", atMost(23), TIMESTAMP);
    add(INT, "DATE_DIFF($0, $1, DAY)", "($0 - $1)", atMost(4e6), DATE, DATE);
  }

  private void nested() {
    calls.add(new Call(Kind.PAIR, PAIR, ANY_SIZE, List.of(INT, STRING)));
    add(INT, "($0).a", ANY_SIZE, Kind.PAIR);
    add(STRING, "($0).s", atMost(0), Kind.PAIR);
    add(INT, "ARRAY_LENGTH($0)", "len($0)", atMost(1e6), INTS);
    add(INT, "($0)[SAFE_OFFSET(1)]", "($0)[2]", ANY_SIZE, INTS);
    add(Kind.PAIR, "($0)[SAFE_ORDINAL(1)]", "($0)[1]", ANY_SIZE, PAIRS);
    add(INTS, "[IFNULL($0, 0), IFNULL($1, 1)]", LARGEST, INT, INT);
    add(INTS, "GENERATE_ARRAY(1, MOD($0, 4))", "generate_series(1, $0 % 4)", atMost(3), INT);
    add(BOOL, "($0 IN UNNEST($1))", "($0 IN (SELECT unnest($1)))", atMost(0), INT, INTS);
  }

  private void conditionals(Kind kind) {
    add(kind, "IF($1, $0, $2)", LARGEST, kind, BOOL, kind);
    add(kind, "CASE WHEN $1 THEN $0 END", ANY_SIZE, kind, BOOL);
    add(kind, "COALESCE($0, $1)", LARGEST, kind, kind);
    if (kind.isScalar()) {
      add(kind, "CASE $1 WHEN $2 THEN $0 ELSE $3 END", LARGEST, kind, INT, INT, kind);
      add(kind, "NULLIF($0, $1)", ANY_SIZE, kind, kind);
      add(kind, "LEAST($0, $1)", "IF($0 <= $1, $0, IF($0 > $1, $1, NULL))", LARGEST, kind, kind);
    }
  }

  private void add(Kind result, String template, Bound bound, Kind... parameters) {
    add(result, template, template, bound, parameters);
  }

  private void add(Kind result, String google, String duck, Bound bound, Kind... parameters) {
    calls.add(new Call(result, new Sql(google, duck), bound, List.of(parameters)));
  }

  private static Bound atMost(double bound) {
    return new Bound((_, _) -> bound, false);
  }

  private static Bound extreme() {
    return atMost(UNBOUNDED);
  }
}
