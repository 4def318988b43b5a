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
import java.util.List;

/// A compiled filter, for one thread.
@FunctionalInterface
public interface Condition {
  /// Those of `rows` for which the condition is TRUE.
  Selection select(Columns input, Selection rows, Allocator allocator);

  static Condition compile(Expr expression, Environment environment) {
    if (expression instanceof Call call && call.function().equals(Operators.AND)) {
      List<Condition> parts =
          call.arguments().stream().map(part -> compile(part, environment)).toList();
      return (input, rows, allocator) -> {
        Selection kept = rows;
        for (int i = 0; i < parts.size() && kept.size() > 0; i++) {
          kept = parts.get(i).select(input, kept, allocator);
        }
        return kept;
      };
    }
    Evaluator evaluator = Evaluator.compile(expression, environment);
    return (input, rows, allocator) ->
        whereTrue(evaluator.evaluate(input, rows, allocator), rows, allocator);
  }

  /// Those of `rows` whose value, in `truths`, is TRUE.
  static Selection whereTrue(Vector truths, Selection rows, Allocator allocator) {
    if (truths instanceof ConstantVector constant) {
      return rows.size() > 0 && Boolean.TRUE.equals(constant.get(0)) ? rows : Selection.all(0);
    }
    LongVector flat = (LongVector) truths.flatten(allocator);
    long[] values = flat.values();
    boolean[] nulls = flat.nulls();
    int[] candidates = rows.rows();
    int[] kept = allocator.ints(rows.size());
    int count = 0;
    if (nulls == null) {
      for (int i = 0; i < rows.size(); i++) {
        kept[count] = candidates[i];
        count += (int) values[i];
      }
    } else {
      for (int i = 0; i < rows.size(); i++) {
        kept[count] = candidates[i];
        count += nulls[i] ? 0 : (int) values[i];
      }
    }
    return new Selection(kept, count);
  }
}
