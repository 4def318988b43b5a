package dev.freshet.loadtests.fuzz;

import java.util.List;

/// Makes calls over windows whose value does not depend on how ties are broken.
final class Windows {
  private final Dice dice;
  private final Expressions expressions;

  Windows(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  /// A call of a scalar kind over the scope's own columns.
  Term of(Kind kind, Scope scope) {
    Scope rows = scope.local();
    List<Term> scalars = rows.columns().stream().filter(each -> each.kind().isScalar()).toList();
    List<Term> keys = dice.several(0, 2, () -> dice.pick(scalars));
    Sql partition = keys.isEmpty() ? Sql.EMPTY : Sql.of("PARTITION BY $0 ", Term.list(keys));
    if (kind == Kind.INT && dice.chance(30)) {
      Sql call =
          Sql.of(
              "$0() OVER ($1$2)",
              dice.word("RANK", "DENSE_RANK"),
              partition,
              order(List.of(dice.pick(scalars))));
      return new Term(call, kind, (double) scope.rows());
    }
    Term input = expressions.value(kind, rows, 1);
    if (dice.chance(45)) {
      Term key = expressions.column(Kind.INT, rows);
      boolean offsets = rows.columns().contains(key) && key.bound() <= Term.SAFE;
      Sql window =
          offsets ? Sql.of("$0$1 RANGE $2", partition, order(List.of(key)), frame()) : partition;
      return aggregate(input, window, scope.rows());
    }
    // Only rows that are equal in every column tie, and those can swap their values unseen.
    if (scalars.size() < rows.columns().size()) {
      return aggregate(
          input, Sql.of("$0$1", partition, order(List.of(dice.pick(scalars)))), scope.rows());
    }
    Sql ordered = Sql.of("$0$1", partition, order(scalars));
    Sql framed = Sql.of("$0 ROWS $1", ordered, frame());
    Sql nulls = dice.word("", " IGNORE NULLS");
    return switch (dice.below(5)) {
      case 0 ->
          input.as(
              Sql.of(
                  "$0($1, $2) OVER ($3)",
                  dice.word("LAG", "LEAD"),
                  input.sql(),
                  distance(),
                  ordered));
      case 1 ->
          input.as(
              Sql.of(
                  "$0($1$2) OVER ($3)",
                  dice.word("FIRST_VALUE", "LAST_VALUE"),
                  input.sql(),
                  nulls,
                  framed));
      case 2 -> input.as(Sql.of("NTH_VALUE($0, 3$1) OVER ($2)", input.sql(), nulls, framed));
      default -> aggregate(input, framed, scope.rows());
    };
  }

  private Term aggregate(Term input, Sql window, long rows) {
    Kind kind = input.kind();
    if (kind == Kind.INT && dice.chance(25)) {
      return new Term(Sql.of("COUNT($0) OVER ($1)", input.sql(), window), kind, (double) rows);
    }
    if (Kind.NUMBERS.contains(kind) && input.bound() * rows <= Term.SAFE && dice.chance(70)) {
      Sql sum = Sql.of("CAST(SUM($0) OVER ($1) AS $2)", input.sql(), window, kind.type());
      return new Term(sum, kind, input.bound() * rows);
    }
    return input.as(Sql.of("$0($1) OVER ($2)", dice.word("MIN", "MAX"), input.sql(), window));
  }

  private Sql order(List<Term> keys) {
    List<Sql> directed =
        keys.stream().map(key -> Sql.of("$0$1", key.sql(), dice.pick(Queries.DIRECTIONS))).toList();
    return Sql.of("ORDER BY $0", Sql.join(", ", directed));
  }

  private Sql frame() {
    List<String> edges =
        List.of(
            "UNBOUNDED PRECEDING",
            "$0 PRECEDING",
            "CURRENT ROW",
            "$0 FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = dice.below(4);
    int end = dice.between(Math.max(start, 1), 4);
    return Sql.of(
        "BETWEEN $0 AND $1",
        Sql.of(edges.get(start), distance()),
        Sql.of(edges.get(end), distance()));
  }

  private Sql distance() {
    return dice.word("0", "1", "2", "5", "40", "300", "9000");
  }
}
