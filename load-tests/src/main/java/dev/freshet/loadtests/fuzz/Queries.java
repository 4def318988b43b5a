package dev.freshet.loadtests.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Makes whole queries: WITH, set operations, ORDER BY and LIMIT around SELECTs.
final class Queries {
  private static final int NESTING = 3;
  private static final int LONG_RESULT = 20_000;
  private static final List<Sql> SET_OPERATORS =
      List.of(
          Sql.of("UNION ALL"),
          Sql.of("UNION ALL"),
          new Sql("UNION DISTINCT", "UNION"),
          new Sql("INTERSECT DISTINCT", "INTERSECT"),
          new Sql("EXCEPT DISTINCT", "EXCEPT"),
          Sql.of("INTERSECT ALL"),
          Sql.of("EXCEPT ALL"));
  static final List<Sql> DIRECTIONS =
      List.of(
          new Sql("", " NULLS FIRST"),
          new Sql(" DESC", " DESC NULLS LAST"),
          Sql.of(" NULLS LAST"),
          Sql.of(" DESC NULLS FIRST"));

  private final Dice dice;
  private final Grammar grammar;

  Queries(Dice dice, Grammar grammar) {
    this.dice = dice;
    this.grammar = grammar;
  }

  /// A query to run, and whether the order of its rows is part of its answer.
  record Statement(Sql sql, boolean ordered) {}

  Statement statement() {
    Sql with = Sql.EMPTY;
    if (dice.chance(12)) {
      Relation body = query(kinds(), Scope.uncorrelated(NESTING - 1));
      Sql name = dice.name("w");
      grammar.sources().define(new Relation(name, body.columns(), body.rows()));
      with = Sql.of("WITH $0 AS ($1) ", name, body.sql());
    }
    Relation query = unordered(kinds(), Scope.uncorrelated(NESTING));
    // A long result takes most of a run's time to send and compare, so few are sent whole.
    while (query.rows() > LONG_RESULT && !isSortable(query) && dice.chance(85)) {
      query = unordered(kinds(), Scope.uncorrelated(NESTING));
    }
    boolean isLong = query.rows() > LONG_RESULT;
    boolean ordered = isSortable(query) && dice.chance(isLong ? 90 : 30);
    if (ordered) {
      query = dice.chance(isLong ? 90 : 60) ? limited(query) : sorted(query);
    }
    return new Statement(Sql.of("$0$1", with, query.sql()), ordered);
  }

  /// The kinds of some result's columns. The first is one that can be a key.
  List<Kind> kinds() {
    List<Kind> kinds = new ArrayList<>(List.of(dice.pick(Kind.SCALARS)));
    kinds.addAll(
        dice.several(
            0, 4, () -> dice.pick(dice.chance(25) ? List.of(Kind.values()) : Kind.SCALARS)));
    return kinds;
  }

  /// A query within another.
  Relation query(List<Kind> kinds, Scope enclosing) {
    Relation query = unordered(kinds, enclosing);
    return isSortable(query) && dice.chance(12) ? limited(query) : query;
  }

  /// The first value of a sorted query.
  Relation first(Kind kind, Scope enclosing) {
    Relation query = sorted(unordered(List.of(kind), enclosing));
    return new Relation(Sql.of("$0 LIMIT 1", query.sql()), query.columns(), 1);
  }

  private Relation unordered(List<Kind> kinds, Scope enclosing) {
    Relation left = grammar.selects().select(kinds, enclosing);
    if (!dice.chance(12)) {
      return left;
    }
    Relation right = grammar.selects().select(kinds, enclosing);
    List<Term> columns = new ArrayList<>();
    for (int i = 0; i < kinds.size(); i++) {
      Term column = left.columns().get(i);
      double bound = Math.max(column.bound(), right.columns().get(i).bound());
      columns.add(new Term(column.sql(), column.kind(), bound));
    }
    Sql operator = isSortable(left) ? dice.pick(SET_OPERATORS) : SET_OPERATORS.getFirst();
    return new Relation(
        Sql.of("$0 $1 $2", left.sql(), operator, right.sql()), columns, left.rows() + right.rows());
  }

  /// Sorts by every column, so that only equal rows tie.
  private Relation sorted(Relation query) {
    List<Sql> keys = new ArrayList<>();
    for (Term column : query.columns()) {
      keys.add(Sql.of("$0$1", column.sql(), dice.pick(DIRECTIONS)));
    }
    Collections.rotate(keys, dice.below(keys.size()));
    Sql sql = Sql.of("$0 ORDER BY $1", query.sql(), Sql.join(", ", keys));
    return new Relation(sql, query.columns(), query.rows());
  }

  private Relation limited(Relation query) {
    int count = dice.pick(List.of(0, 1, 3, 3, 10, 10, 10, 100, 100, 5000));
    String offset = dice.chance(25) ? " OFFSET " + dice.between(1, 5) : "";
    Sql sql = Sql.of("$0 LIMIT " + count + offset, sorted(query).sql());
    return new Relation(sql, query.columns(), Math.min(query.rows(), count));
  }

  private static boolean isSortable(Relation query) {
    return query.columns().stream().allMatch(column -> column.kind().isScalar());
  }
}
