package dev.freshet.engine.expression;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CASE and COALESCE. A branch is evaluated only for the rows that take it.
final class Conditionals {
  private Conditionals() {}

  /// `CASE WHEN condition THEN result … ELSE result END`.
  static Evaluator searched(Type type, List<Evaluator> operands) {
    return (input, rows, allocator) -> {
      Branches branches = new Branches(type, input, rows, allocator);
      for (int i = 0; i < operands.size() - 1 && branches.hasOpenRows(); i += 2) {
        branches.takeWhere(branches.evaluate(operands.get(i)), operands.get(i + 1));
      }
      return branches.finish(operands.getLast());
    };
  }

  /// `CASE value WHEN candidate THEN result … ELSE result END`, with the value evaluated once.
  static Evaluator simple(Type type, List<Evaluator> operands, Dispatcher equal) {
    return (input, rows, allocator) -> {
      Branches branches = new Branches(type, input, rows, allocator);
      Vector value = branches.evaluate(operands.getFirst());
      for (int i = 1; i < operands.size() - 1 && branches.hasOpenRows(); i += 2) {
        List<Vector> pair =
            List.of(value.take(branches.open, allocator), branches.evaluate(operands.get(i)));
        branches.takeWhere(equal.call(pair, branches.open.size(), allocator), operands.get(i + 1));
      }
      return branches.finish(operands.getLast());
    };
  }

  static Evaluator coalesce(Type type, List<Evaluator> operands) {
    return (input, rows, allocator) -> {
      Branches branches = new Branches(type, input, rows, allocator);
      for (int i = 0; i < operands.size() - 1 && branches.hasOpenRows(); i++) {
        branches.takeUnlessNull(branches.evaluate(operands.get(i)));
      }
      return branches.finish(operands.getLast());
    };
  }

  /// Collects the values of the branches end to end, with each row's place among them.
  private static final class Branches {
    private final Columns input;
    private final Selection rows;
    private final Allocator allocator;
    private final VectorBuilder values;
    private final int[] places;

    /// The positions, within `rows`, that have no value yet.
    private Selection open;

    /// The result, when one branch took every row.
    private @Nullable Vector whole;

    Branches(Type type, Columns input, Selection rows, Allocator allocator) {
      this.input = input;
      this.rows = rows;
      this.allocator = allocator;
      this.values = VectorBuilder.of(type);
      this.places = allocator.ints(rows.size());
      this.open = Selection.all(rows.size());
    }

    boolean hasOpenRows() {
      return open.size() > 0;
    }

    Vector evaluate(Evaluator evaluator) {
      return evaluate(evaluator, open);
    }

    private Vector evaluate(Evaluator evaluator, Selection positions) {
      int count = positions.size();
      Selection chosen =
          count == rows.size()
              ? rows
              : new Selection(positions.pick(rows.rows(), allocator), count);
      return evaluator.evaluate(input, chosen, allocator);
    }

    /// Gives `result` to the open rows for which `condition` is TRUE.
    void takeWhere(Vector condition, Evaluator result) {
      Selection taken = Condition.whereTrue(condition, open, allocator);
      if (taken.size() > 0) {
        assign(taken, evaluate(result, taken));
        open = open.without(taken, allocator);
      }
    }

    /// Gives the open rows their `candidates`, but for those that are NULL.
    void takeUnlessNull(Vector candidates) {
      FlatVector flat = candidates.flatten(allocator);
      int[] present = allocator.ints(open.size());
      int count = 0;
      for (int i = 0; i < open.size(); i++) {
        present[count] = i;
        count += flat.isNull(i) ? 0 : 1;
      }
      Selection chosen = new Selection(present, count);
      Selection taken = new Selection(chosen.pick(open.rows(), allocator), count);
      assign(taken, flat.take(chosen, allocator));
      open = open.without(taken, allocator);
    }

    Vector finish(Evaluator otherwise) {
      if (hasOpenRows()) {
        assign(open, evaluate(otherwise));
      }
      return whole != null ? whole : new DictionaryVector(rows.size(), places, values.build());
    }

    private void assign(Selection positions, Vector branch) {
      if (positions.size() == rows.size()) {
        whole = branch;
        return;
      }
      int stride = branch instanceof ConstantVector ? 0 : 1;
      int first = values.size();
      for (int i = 0; i < positions.size(); i++) {
        places[positions.rows()[i]] = first + i * stride;
      }
      values.appendAll(
          branch instanceof ConstantVector constant ? constant.value().head(1) : branch);
    }
  }
}
