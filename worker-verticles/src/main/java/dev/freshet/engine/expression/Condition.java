package dev.freshet.engine.expression;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A compiled filter, for one thread.
@FunctionalInterface
public interface Condition {
  /// Those of `rows` for which the condition is TRUE.
  Selection select(Columns input, Selection rows, Allocator allocator);

  static Condition compile(Expr expression, Environment environment) {
    boolean isAnd = expression instanceof Call call && call.function().equals(Operators.AND);
    return allOf(
        compileEach(isAnd ? ((Call) expression).arguments() : List.of(expression), environment));
  }

  /// Compiles conditions that must all hold, in order. Neighbours that bound one column become one.
  static List<Condition> compileEach(List<Expr> conjuncts, Environment environment) {
    List<Condition> conditions = new ArrayList<>();
    for (int next = 0; next < conjuncts.size(); ) {
      List<RangeCondition.Bound> bounds = new ArrayList<>();
      for (Expr conjunct : conjuncts.subList(next, conjuncts.size())) {
        Optional<RangeCondition.Bound> bound =
            RangeCondition.Bound.of(conjunct)
                .filter(it -> bounds.isEmpty() || it.column() == bounds.getFirst().column());
        if (bound.isEmpty()) {
          break;
        }
        bounds.add(bound.get());
      }
      List<Expr> taken = conjuncts.subList(next, next + Math.max(bounds.size(), 1));
      Condition general =
          allOf(taken.stream().map(conjunct -> evaluating(conjunct, environment)).toList());
      conditions.add(bounds.isEmpty() ? general : new RangeCondition(bounds, general));
      next += taken.size();
    }
    return conditions;
  }

  private static Condition evaluating(Expr expression, Environment environment) {
    Evaluator evaluator = Evaluator.compile(expression, environment);
    return (input, rows, allocator) ->
        whereTrue(evaluator.evaluate(input, rows, allocator), rows, allocator);
  }

  /// Each condition sees only the rows that passed those before it.
  static Condition allOf(List<Condition> conditions) {
    if (conditions.size() == 1) {
      return conditions.getFirst();
    }
    return (input, rows, allocator) -> {
      Selection kept = rows;
      for (int i = 0; i < conditions.size() && kept.size() > 0; i++) {
        kept = conditions.get(i).select(input, kept, allocator);
      }
      return kept;
    };
  }

  /// Those of `rows` whose value, in `truths`, is TRUE.
  static Selection whereTrue(Vector truths, Selection rows, Allocator allocator) {
    if (truths instanceof ConstantVector constant) {
      return rows.size() > 0 && Boolean.TRUE.equals(constant.get(0)) ? rows : Selection.all(0);
    }
    LongVector flat = (LongVector) truths.flatten(allocator);
    long[] flags = flat.values();
    if (flat.nulls() != null) {
      flags = allocator.longs(rows.size());
      for (int i = 0; i < rows.size(); i++) {
        flags[i] = flat.isNull(i) ? 0 : flat.values()[i];
      }
    }
    return rows.keep(flags, allocator);
  }
}
