package dev.freshet.engine.expression;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.List;

/// AND or OR, in three-valued logic. Each operand sees only the rows that are still undecided.
///
/// @param decisive the value that settles a row: FALSE for AND, TRUE for OR
record Connective(List<Evaluator> operands, boolean decisive) implements Evaluator {
  @Override
  public Vector evaluate(Columns input, Selection rows, Allocator allocator) {
    int size = rows.size();
    long[] result = allocator.longs(size);
    boolean[] nulls = null;
    Selection open = Selection.all(size);
    Selection openRows = rows;
    for (Evaluator operand : operands) {
      LongVector value =
          (LongVector) operand.evaluate(input, openRows, allocator).flatten(allocator);
      if (value.nulls() != null && nulls == null) {
        nulls = Nulls.copy(null, size, allocator);
      }
      int[] stillOpen = allocator.ints(open.size());
      int count =
          nulls == null
              ? settle(value.values(), open, result, stillOpen)
              : settleWithNulls(value, open, result, nulls, stillOpen);
      if (count == 0) {
        break;
      }
      open = new Selection(stillOpen, count);
      openRows = new Selection(open.pick(rows.rows(), allocator), count);
    }
    return new LongVector(ScalarType.BOOL, size, result, nulls);
  }

  private int settle(long[] values, Selection open, long[] result, int[] stillOpen) {
    int[] positions = open.rows();
    int settling = decisive ? 1 : 0;
    int count = 0;
    for (int i = 0; i < open.size(); i++) {
      result[positions[i]] = values[i];
      stillOpen[count] = positions[i];
      count += (int) values[i] ^ settling;
    }
    return count;
  }

  private int settleWithNulls(
      LongVector value, Selection open, long[] result, boolean[] nulls, int[] stillOpen) {
    int count = 0;
    for (int i = 0; i < open.size(); i++) {
      int position = open.rows()[i];
      boolean settled = !value.isNull(i) && (value.values()[i] != 0) == decisive;
      result[position] = settled == decisive ? 1 : 0;
      nulls[position] = !settled && (nulls[position] || value.isNull(i));
      stillOpen[count] = position;
      count += settled ? 0 : 1;
    }
    return count;
  }
}
