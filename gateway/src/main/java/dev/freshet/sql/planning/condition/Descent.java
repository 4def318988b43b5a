package dev.freshet.sql.planning.condition;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/// A condition's conjuncts, divided into those that may be evaluated lower in the plan and those
/// that must stay. Both keep their order.
///
/// An expression fails only for a live row, so one that may fail moves only where it sees no row
/// that it would not have seen. A volatile one never moves.
public record Descent(List<Expr> moved, List<Expr> stayed) {
  /// Moves the conjuncts that `fit` below a node that drops no rows.
  public static Descent pastAllRows(Expr condition, Predicate<Expr> fits) {
    return of(condition, fits, true);
  }

  /// Moves the conjuncts that `fit` below a node that may drop rows.
  public static Descent pastSomeRows(Expr condition, Predicate<Expr> fits) {
    return of(condition, fits, false);
  }

  private static Descent of(Expr condition, Predicate<Expr> fits, boolean sameRows) {
    List<Expr> moved = new ArrayList<>();
    List<Expr> stayed = new ArrayList<>();
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      boolean moves =
          fits.test(conjunct)
              && !Traits.isVolatile(conjunct)
              && ((sameRows && stayed.isEmpty()) || !Traits.mayFail(conjunct));
      (moves ? moved : stayed).add(conjunct);
    }
    return new Descent(moved, stayed);
  }

  /// Whether an expression may be evaluated for any rows, any number of times.
  public static boolean movesFreely(Expr expression) {
    return !Traits.mayFail(expression) && !Traits.isVolatile(expression);
  }

  /// What `lower` makes of the moved conjuncts, under a filter of the rest; empty if none moved.
  public Optional<Relation> rebuild(Function<Expr, Relation> lower) {
    return moved.isEmpty()
        ? Optional.empty()
        : Optional.of(Relations.filter(lower.apply(Expressions.and(moved)), stayed));
  }
}
