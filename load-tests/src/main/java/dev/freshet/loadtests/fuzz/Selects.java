package dev.freshet.loadtests.fuzz;

import java.util.ArrayList;
import java.util.List;

/// Makes single SELECTs, whose columns have the kinds asked for.
final class Selects {
  private final Dice dice;
  private final Grammar grammar;

  Selects(Dice dice, Grammar grammar) {
    this.dice = dice;
    this.grammar = grammar;
  }

  Relation select(List<Kind> kinds, Scope enclosing) {
    boolean scalar = kinds.stream().allMatch(Kind::isScalar);
    if (scalar && dice.chance(10)) {
      return total(kinds, enclosing);
    }
    Input input = input(enclosing);
    if (dice.chance(input.rows() > 5000 ? 70 : 25)) {
      return grouped(kinds, input);
    }
    String head = scalar && dice.chance(20) ? "SELECT DISTINCT" : "SELECT";
    List<Term> outputs = new ArrayList<>(values(kinds, input.scope(), 2));
    // One at most: two windows might break the same tie differently.
    if (kinds.getFirst().isScalar() && dice.chance(30)) {
      outputs.set(0, grammar.windows().of(kinds.getFirst(), input.scope()));
    }
    return project(head, outputs, input.sql(), input.rows());
  }

  /// An aggregate with no GROUP BY, which has exactly one row.
  Relation total(List<Kind> kinds, Scope enclosing) {
    Input input = input(enclosing);
    List<Term> outputs =
        kinds.stream().map(kind -> grammar.aggregates().of(kind, input.scope())).toList();
    return project("SELECT", outputs, input.sql(), 1);
  }

  /// FROM and WHERE.
  private record Input(Sql sql, Scope scope, long rows) {}

  private Input input(Scope enclosing) {
    Relation from = grammar.sources().from(enclosing);
    Scope scope = enclosing.enter(from);
    List<Sql> conditions = new ArrayList<>();
    if (!enclosing.columns().isEmpty() && dice.chance(85)) {
      conditions.add(grammar.expressions().link(scope, enclosing));
    }
    if (dice.chance(conditions.isEmpty() ? 65 : 40)) {
      conditions.add(grammar.expressions().condition(scope, 2));
    }
    Sql sql =
        conditions.isEmpty()
            ? Sql.of("FROM $0", from.sql())
            : Sql.of("FROM $0 WHERE $1", from.sql(), Sql.join(" AND ", conditions));
    return new Input(sql, scope, from.rows());
  }

  private Relation grouped(List<Kind> kinds, Input input) {
    Scope rows = input.scope();
    List<Term> scalars = rows.columns().stream().filter(each -> each.kind().isScalar()).toList();
    List<Term> keys = dice.several(1, 3, () -> dice.pick(scalars));
    List<Term> available = new ArrayList<>(keys);
    for (Kind kind : kinds) {
      if (kind == Kind.INTS) {
        available.add(grammar.aggregates().collected(rows));
      } else if (kind.isScalar()) {
        available.add(grammar.aggregates().of(kind, rows));
      }
    }
    Scope groups = new Scope(available, List.of(), rows.rows(), 0);
    boolean sets = dice.chance(25);
    Sql tail = Sql.of("$0 GROUP BY $1", input.sql(), sets ? groupingSets(keys) : Term.list(keys));
    if (dice.chance(30)) {
      // A subquery may name a key, but not an aggregate.
      Scope named =
          dice.chance(25) ? new Scope(keys, rows.outer(), rows.rows(), rows.nesting()) : groups;
      tail = Sql.of("$0 HAVING $1", tail, grammar.expressions().condition(named, 1));
    }
    return project(
        "SELECT", values(kinds, groups, 1), tail, sets ? 8 * input.rows() + 1 : input.rows());
  }

  private Sql groupingSets(List<Term> keys) {
    return dice.chance(70)
        ? Sql.of("$0($1)", dice.word("ROLLUP", "CUBE"), Term.list(keys))
        : Sql.of("GROUPING SETS(($0), $1, ())", Term.list(keys), dice.pick(keys).sql());
  }

  private List<Term> values(List<Kind> kinds, Scope scope, int depth) {
    return kinds.stream().map(kind -> grammar.expressions().value(kind, scope, depth)).toList();
  }

  private Relation project(String head, List<Term> outputs, Sql tail, long rows) {
    List<Term> columns = new ArrayList<>();
    List<Sql> items = new ArrayList<>();
    for (Term output : outputs) {
      Sql name = dice.name("c");
      columns.add(output.as(name));
      // A result has no NULL array.
      String item = output.kind().isArray() ? "COALESCE($0, []) AS $1" : "$0 AS $1";
      items.add(Sql.of(item, output.sql(), name));
    }
    return new Relation(Sql.of(head + " $0 $1", Sql.join(", ", items), tail), columns, rows);
  }
}
