package dev.freshet.loadtests.fuzz;

import static dev.freshet.loadtests.fuzz.Term.SAFE;
import static dev.freshet.loadtests.fuzz.Term.UNBOUNDED;

/// Makes aggregate calls whose value does not depend on the order of rows.
final class Aggregates {
  private static final long MAX_COLLECTED_ROWS = 1000;
  private static final Sql COUNT_IF = new Sql("COUNTIF($0)", "count(*) FILTER ($0)");
  private static final Sql STRING_AGG = Sql.of("STRING_AGG($0, '|' ORDER BY $0)");
  private static final Sql ARRAY_AGG =
      new Sql(
          "ARRAY_AGG($0 IGNORE NULLS ORDER BY $0)", "list($0 ORDER BY $0) FILTER ($0 IS NOT NULL)");

  private final Dice dice;
  private final Expressions expressions;

  Aggregates(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  /// An aggregate of a scalar kind over the scope's own columns.
  Term of(Kind kind, Scope scope) {
    Scope rows = scope.local();
    if (kind == Kind.INT && dice.chance(45)) {
      return new Term(count(rows), kind, (double) scope.rows());
    }
    Term input = expressions.value(kind, rows, 1);
    if (Kind.NUMBERS.contains(kind) && input.bound() * scope.rows() <= SAFE && dice.chance(80)) {
      return kind == Kind.INT || dice.chance(60) ? sum(input, scope.rows()) : average(input, rows);
    }
    if (kind == Kind.BOOL) {
      Sql call =
          dice.chance(50)
              ? new Sql("LOGICAL_AND($0)", "bool_and($0)")
              : new Sql("LOGICAL_OR($0)", "bool_or($0)");
      return input.as(call.with(input.sql()));
    }
    if (kind == Kind.STRING && scope.rows() <= MAX_COLLECTED_ROWS && dice.chance(20)) {
      return input.as(STRING_AGG.with(stored(input, rows).sql()));
    }
    return input.as(Sql.of("$0($1)", dice.word("MIN", "MAX"), input.sql()));
  }

  /// A sorted array of a column's values or, where that could be long, a plain aggregate.
  Term collected(Scope scope) {
    if (scope.rows() > MAX_COLLECTED_ROWS) {
      return of(Kind.INT, scope);
    }
    Term input = stored(expressions.column(Kind.INT, scope.local()), scope);
    return new Term(ARRAY_AGG.with(input.sql()), Kind.INTS, input.bound());
  }

  /// Keeps a bare literal out of an aggregate's ORDER BY, where neither dialect takes one.
  private static Term stored(Term input, Scope scope) {
    return scope.columns().contains(input)
        ? input
        : input.as(Sql.of("COALESCE($0, NULL)", input.sql()));
  }

  private Sql count(Scope rows) {
    Sql input = expressions.value(expressions.scalarKind(rows), rows, 1).sql();
    return switch (dice.below(5)) {
      case 0 -> Sql.of("COUNT($0)", input);
      case 1 -> Sql.of("COUNT(DISTINCT $0)", input);
      case 2 -> COUNT_IF.with(expressions.condition(rows, 0));
      default -> Sql.of("COUNT(*)");
    };
  }

  private Term sum(Term input, long rows) {
    Sql sql =
        new Sql("SUM($0$1)", "CAST(sum($0$1) AS $2)")
            .with(dice.word("", "", "", "DISTINCT "), input.sql(), input.kind().type());
    return new Term(sql, input.kind(), input.bound() * rows);
  }

  private Term average(Term input, Scope rows) {
    if (input.kind() == Kind.NUMERIC) {
      return input.as(new Sql("AVG($0)", "quotient(sum($0), count($0))").with(input.sql()));
    }
    Term integer = expressions.column(Kind.INT, rows);
    Term averaged = integer.bound() * rows.rows() <= SAFE && dice.chance(50) ? integer : input;
    Sql sql = new Sql("AVG($0)", "(sum($0)::DOUBLE / count($0))").with(averaged.sql());
    return new Term(sql, Kind.FLOAT, UNBOUNDED);
  }
}
