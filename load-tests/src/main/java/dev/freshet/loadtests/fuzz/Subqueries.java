package dev.freshet.loadtests.fuzz;

import java.util.List;

/// Makes the subqueries that stand in expressions. Most are correlated.
final class Subqueries {
  private final Dice dice;
  private final Grammar grammar;

  Subqueries(Dice dice, Grammar grammar) {
    this.dice = dice;
    this.grammar = grammar;
  }

  /// A subquery that never has more than one row.
  Term scalar(Kind kind, Scope scope) {
    Relation query =
        switch (dice.below(6)) {
          case 0 -> lookUp(kind, scope);
          case 1 -> grammar.queries().first(kind, enclosing(scope));
          default -> grammar.selects().total(List.of(kind), enclosing(scope));
        };
    return query.columns().getFirst().as(Sql.of("($0)", query.sql()));
  }

  /// The first few integers of a query that are not NULL, as a sorted array.
  Term array(Scope scope) {
    Relation query = grammar.queries().query(List.of(Kind.INT), enclosing(scope));
    Term element = query.columns().getFirst();
    Sql sql =
        Sql.of(
            "ARRAY(SELECT $0 FROM ($1) WHERE $0 IS NOT NULL ORDER BY $0 LIMIT 4)",
            element.sql(),
            query.sql());
    return new Term(sql, Kind.INTS, element.bound());
  }

  /// An IN or an EXISTS, perhaps negated.
  Sql condition(Scope scope) {
    Kind kind = grammar.expressions().scalarKind(scope);
    Relation query =
        dice.chance(15)
            ? lookUp(kind, scope)
            : grammar.queries().query(List.of(kind), enclosing(scope));
    Sql not = dice.word("", "NOT ");
    if (dice.chance(45)) {
      return Sql.of("($0EXISTS ($1))", not, query.sql());
    }
    Term subject = grammar.expressions().value(kind, scope.local(), 1);
    return Sql.of("($0 $1IN ($2))", subject.sql(), not, query.sql());
  }

  private Scope enclosing(Scope scope) {
    return scope.rows() <= Scope.MAX_PAIRS / 10 && dice.chance(70)
        ? scope
        : Scope.uncorrelated(scope.nesting());
  }

  /// Finds a row by its id, which is cheap however large both sides are.
  private Relation lookUp(Kind kind, Scope scope) {
    Relation table = grammar.sources().stored(Long.MAX_VALUE);
    Scope inner = new Scope(table.columns(), scope.visible(), scope.rows(), scope.nesting() - 1);
    Term output = grammar.expressions().value(kind, inner, 1);
    Sql sql =
        Sql.of(
            "SELECT $0 FROM $1 WHERE $2 = $3$4",
            output.sql(),
            table.sql(),
            table.id().sql(),
            grammar.expressions().column(Kind.INT, scope).sql(),
            dice.chance(40)
                ? Sql.of(" AND $0", grammar.expressions().condition(inner, 0))
                : Sql.EMPTY);
    return new Relation(sql, List.of(output), 1);
  }
}
