package dev.freshet.loadtests.fuzz;

import java.util.List;

/// Makes values and conditions.
final class Expressions {
  private static final Calls CALLS = new Calls();

  private final Dice dice;
  private final Subqueries subqueries;

  Expressions(Dice dice, Subqueries subqueries) {
    this.dice = dice;
    this.subqueries = subqueries;
  }

  /// A value with calls nested at most `depth` deep.
  Term value(Kind kind, Scope scope, int depth) {
    if (depth <= 0 || dice.chance(45)) {
      return dice.chance(85) ? column(kind, scope) : Domain.literal(kind, dice);
    }
    if (kind == Kind.BOOL) {
      return Term.condition(condition(scope, depth - 1));
    }
    if (kind.isScalar() && scope.nesting() > 0 && dice.chance(15)) {
      return subqueries.scalar(kind, scope);
    }
    if (kind == Kind.INTS && scope.nesting() > 0 && dice.chance(30)) {
      return subqueries.array(scope);
    }
    return call(kind, scope, depth);
  }

  /// A column of the kind, or a literal if there is none.
  Term column(Kind kind, Scope scope) {
    List<Term> columns =
        (dice.chance(10) ? scope.visible() : scope.columns())
            .stream().filter(column -> column.kind() == kind).toList();
    return columns.isEmpty() ? Domain.literal(kind, dice) : dice.pick(columns);
  }

  /// A kind that compares, and that the scope has a column of if it can.
  Kind scalarKind(Scope scope) {
    List<Kind> kinds = scope.columns().stream().map(Term::kind).filter(Kind::isScalar).toList();
    return dice.pick(kinds.isEmpty() ? Kind.SCALARS : kinds);
  }

  Sql condition(Scope scope, int depth) {
    if (depth > 0 && dice.chance(35)) {
      Sql left = condition(scope, depth - 1);
      return dice.chance(15)
          ? Sql.of("(NOT $0)", left)
          : Sql.of("($0 $1 $2)", left, dice.word("AND", "OR"), condition(scope, depth - 1));
    }
    if (scope.nesting() > 0 && dice.chance(35)) {
      return subqueries.condition(scope);
    }
    Term subject = value(scalarKind(scope), scope, Math.min(depth, 1));
    Sql not = dice.word("", "", "NOT ");
    return switch (dice.below(12)) {
      case 0 -> Sql.of("($0 IS $1NULL)", subject.sql(), dice.word("", "NOT "));
      case 1 -> Sql.of("($0 $1IN ($2))", subject.sql(), not, literals(subject.kind(), 1, 5, ", "));
      case 2 ->
          Sql.of("($0 $1BETWEEN $2)", subject.sql(), not, literals(subject.kind(), 2, 2, " AND "));
      case 3, 4 -> call(Kind.BOOL, scope, Math.max(depth, 1)).sql();
      case 5 -> column(Kind.BOOL, scope).sql();
      case 6, 7, 8 -> comparison(subject, Domain.literal(subject.kind(), dice));
      default -> comparison(subject, comparable(subject, scope, depth));
    };
  }

  /// Ties a column of one scope to a column of another, mostly by equality.
  Sql link(Scope left, Scope right) {
    Kind kind = scalarKind(left.columns().size() < right.columns().size() ? left : right);
    Term first = value(kind, left.local(), dice.chance(25) ? 1 : 0);
    // Columns with one bound mostly share their values, and so find matches.
    List<Term> alike =
        right.columns().stream()
            .filter(column -> column.kind() == kind && column.bound() == first.bound())
            .toList();
    Term second =
        !alike.isEmpty() && dice.chance(60)
            ? dice.pick(alike)
            : comparable(first, right.local(), dice.chance(25) ? 1 : 0);
    return dice.chance(75)
        ? Sql.of("$0 = $1", first.sql(), second.sql())
        : comparison(first, second);
  }

  /// A value of the subject's kind or, where both are exact, of another kind of number.
  private Term comparable(Term subject, Scope scope, int depth) {
    if (subject.kind() == Kind.INT && subject.bound() <= Term.SAFE && dice.chance(15)) {
      return value(dice.pick(Kind.NUMBERS), scope, depth);
    }
    return value(subject.kind(), scope, depth);
  }

  private Sql comparison(Term left, Term right) {
    Sql operator =
        dice.chance(10)
            ? dice.word("IS DISTINCT FROM", "IS NOT DISTINCT FROM")
            : dice.word("=", "<>", "<", "<=", ">", ">=");
    return Sql.of("($0 $1 $2)", left.sql(), operator, right.sql());
  }

  private Sql literals(Kind kind, int least, int most, String separator) {
    return Sql.join(separator, dice.several(least, most, () -> Domain.literal(kind, dice).sql()));
  }

  private Term call(Kind kind, Scope scope, int depth) {
    Calls.Call call = dice.pick(CALLS.returning(kind));
    List<Term> arguments =
        call.parameters().stream().map(parameter -> value(parameter, scope, depth - 1)).toList();
    return call.on(arguments).orElseGet(() -> column(kind, scope));
  }
}
