package dev.freshet.loadtests.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Makes FROM clauses: tables, derived tables, joins and UNNEST.
final class Sources {
  private static final int ELEMENTS = 4;
  private static final Sql UNNEST =
      new Sql(
          "UNNEST($0) AS $1 WITH OFFSET AS $2",
          "LATERAL (SELECT unnest($0) AS $1, generate_subscripts($0, 1) - 1 AS $2)");

  private final Dice dice;
  private final Grammar grammar;
  private final List<Relation> tables;
  private final List<Relation> named = new ArrayList<>();

  Sources(Dice dice, Grammar grammar, List<Relation> tables) {
    this.dice = dice;
    this.grammar = grammar;
    this.tables = tables;
  }

  /// Offers a WITH table to every later FROM clause.
  void define(Relation table) {
    named.add(table);
  }

  /// The FROM clause of a query that starts in `enclosing`.
  Relation from(Scope enclosing) {
    List<Term> arrays = arrays(enclosing.columns());
    if (!arrays.isEmpty() && dice.chance(15)) {
      return elements(dice.pick(arrays));
    }
    if (enclosing.nesting() > 1 && dice.chance(8)) {
      return derived(
          new Scope(
              enclosing.columns(), enclosing.outer(), enclosing.rows(), enclosing.nesting() - 1));
    }
    long maxRows = Scope.MAX_PAIRS / enclosing.rows();
    Relation from = item(maxRows, enclosing.nesting());
    for (int joins = 0; joins < 3 && dice.chance(enclosing.nesting() > 2 ? 45 : 20); joins++) {
      from =
          !arrays(from.columns()).isEmpty() && from.rows() * ELEMENTS <= maxRows && dice.chance(20)
              ? unnested(from)
              : joined(from, maxRows, enclosing.nesting());
    }
    return from;
  }

  /// A stored table under an alias: within `maxRows`, or else tiny.
  Relation stored(long maxRows) {
    List<Relation> fitting =
        tables.stream().filter(table -> table.rows() <= Math.max(maxRows, 1)).toList();
    Relation table = dice.pick(fitting);
    // An empty side hides most faults, so it must be drawn twice.
    return (table.rows() > 1 ? table : dice.pick(fitting)).aliased(dice.name("t"));
  }

  private Relation item(long maxRows, int nesting) {
    Relation item;
    if (!named.isEmpty() && dice.chance(50)) {
      item = dice.pick(named).aliased(dice.name("t"));
    } else if (nesting > 1 && dice.chance(20)) {
      item = derived(Scope.uncorrelated(nesting - 1));
    } else {
      return stored(maxRows);
    }
    return item.rows() <= maxRows ? item : stored(maxRows);
  }

  private Relation derived(Scope enclosing) {
    Queries queries = grammar.queries();
    return queries.query(queries.kinds(), enclosing).parenthesized().aliased(dice.name("t"));
  }

  private Relation joined(Relation left, long maxRows, int nesting) {
    Expressions expressions = grammar.expressions();
    boolean byId = left.rows() > maxRows / 20 || dice.chance(15);
    Relation right = byId ? stored(maxRows) : item(maxRows / Math.max(1, left.rows()), nesting);
    List<Term> columns = both(left, right);
    long rows = left.rows() + right.rows() + (byId ? 0 : left.rows() * right.rows());
    if (!byId && dice.chance(10)) {
      return new Relation(Sql.of("$0 CROSS JOIN $1", left.sql(), right.sql()), columns, rows);
    }
    List<Sql> conditions = new ArrayList<>();
    if (byId) {
      Term key = expressions.column(Kind.INT, scope(left.columns()));
      conditions.add(Sql.of("$0 = $1", key.sql(), right.id().sql()));
    }
    while (conditions.isEmpty() || dice.chance(15)) {
      conditions.add(expressions.link(scope(left.columns()), scope(right.columns())));
    }
    Sql kind = dice.word("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL");
    if (dice.chance(40)) {
      // BigQuery and DuckDB both limit subqueries in an outer join's condition.
      int inner = kind.google().equals("INNER") && maxRows == Scope.MAX_PAIRS ? nesting - 2 : 0;
      conditions.add(expressions.condition(new Scope(columns, List.of(), rows, inner), 1));
    }
    Sql on = Sql.join(" AND ", conditions);
    return new Relation(
        Sql.of("$0 $1 JOIN $2 ON $3", left.sql(), kind, right.sql(), on), columns, rows);
  }

  private Relation unnested(Relation left) {
    Relation elements = elements(dice.pick(arrays(left.columns())));
    Sql template =
        dice.chance(50)
            ? Sql.of("$0 CROSS JOIN $1")
            : new Sql("$0 LEFT JOIN $1", "$0 LEFT JOIN $1 ON TRUE");
    return new Relation(
        template.with(left.sql(), elements.sql()), both(left, elements), left.rows() * ELEMENTS);
  }

  private Relation elements(Term array) {
    Kind kind = array.kind() == Kind.INTS ? Kind.INT : Kind.PAIR;
    Term element = new Term(dice.name("e"), kind, array.bound());
    Term offset = new Term(dice.name("o"), Kind.INT, Scope.MAX_PAIRS);
    return new Relation(
        UNNEST.with(array.sql(), element.sql(), offset.sql()), List.of(element, offset), ELEMENTS);
  }

  private static List<Term> arrays(List<Term> columns) {
    return columns.stream().filter(column -> column.kind().isArray()).toList();
  }

  private static List<Term> both(Relation left, Relation right) {
    return Stream.concat(left.columns().stream(), right.columns().stream()).toList();
  }

  private static Scope scope(List<Term> columns) {
    return new Scope(columns, List.of(), 1, 0);
  }
}
