package dev.freshet.engine.operator;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Pairs each row with the elements of its array.
final class UnnestOperator implements Operator {
  private final Step.Unnest step;
  private final Condition condition;
  private final RangeCursor cursor = new RangeCursor();
  private final Scratch inputScratch = new Scratch();
  private final Scratch scratch = new Scratch();
  private Batch input = Batch.EMPTY;
  private @Nullable ArrayVector arrays;
  private boolean[] matched = {};

  UnnestOperator(Step.Unnest step, Environment environment) {
    this.step = step;
    this.condition = Condition.compile(step.condition(), environment);
  }

  @Override
  public void accept(Batch batch) {
    inputScratch.reset();
    input = batch;
    arrays = (ArrayVector) batch.column(step.array()).flatten(inputScratch);
    matched = Nulls.copy(null, batch.size(), inputScratch);
    int[] ends = inputScratch.ints(batch.size());
    for (int row = 0; row < batch.size(); row++) {
      ends[row] = arrays.isNull(row) ? arrays.starts()[row] : arrays.ends()[row];
    }
    cursor.start(arrays.starts(), ends, batch.size());
  }

  @Override
  public @Nullable Batch poll() {
    if (arrays == null) {
      return null;
    }
    scratch.reset();
    if (cursor.hasNext()) {
      return nextElements(arrays);
    }
    Batch nothing = Batch.of(List.of(arrays.type().element(), ScalarType.INT64), List.of());
    arrays = null;
    Selection rows =
        step.outer() ? Selection.where(matched, false, 0, input.size(), scratch) : Selection.all(0);
    return new Pairs(rows.size(), input, rows.rows(), nothing, null)
        .batch(step.outputs(), Selection.all(rows.size()), scratch);
  }

  private Batch nextElements(ArrayVector source) {
    int count = cursor.advance();
    long[] offsets = scratch.longs(count);
    for (int i = 0; i < count; i++) {
      offsets[i] = (long) cursor.positions[i] - source.starts()[cursor.rows[i]];
    }
    Batch elements =
        new Batch(
            count,
            List.of(
                source.elements().take(cursor.positions, count, scratch),
                new LongVector(ScalarType.INT64, count, offsets, null)));
    Selection all = Selection.all(count);
    Pairs pairs = new Pairs(count, input, cursor.rows, elements, all.rows());
    Selection kept = condition.select(pairs, all, scratch);
    for (int i = 0; i < kept.size(); i++) {
      matched[cursor.rows[kept.rows()[i]]] = true;
    }
    return pairs.batch(step.outputs(), kept, scratch);
  }
}
