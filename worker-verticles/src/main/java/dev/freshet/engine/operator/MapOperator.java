package dev.freshet.engine.operator;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// A step that turns each batch into one other, and keeps nothing.
final class MapOperator implements Operator {
  private final BiFunction<Batch, Allocator, Batch> transform;
  private final Scratch scratch = new Scratch();
  private @Nullable Batch input;

  MapOperator(BiFunction<Batch, Allocator, Batch> transform) {
    this.transform = transform;
  }

  static MapOperator filter(Step.Filter step, Environment environment) {
    Condition condition = Condition.compile(step.condition(), environment);
    return new MapOperator(
        (batch, allocator) -> {
          Selection kept = condition.select(batch, Selection.all(batch.size()), allocator);
          return kept.size() == batch.size()
              ? batch
              : batch.take(kept.rows(), kept.size(), allocator);
        });
  }

  static MapOperator project(Step.Project step, Environment environment) {
    List<Evaluator> evaluators = Evaluator.compileAll(step.expressions(), environment);
    return new MapOperator(
        (batch, allocator) -> {
          Selection rows = Selection.all(batch.size());
          List<Vector> columns = new ArrayList<>(evaluators.size());
          for (Evaluator evaluator : evaluators) {
            columns.add(evaluator.evaluate(batch, rows, allocator));
          }
          return new Batch(batch.size(), columns);
        });
  }

  @Override
  public void accept(Batch batch) {
    input = batch;
  }

  @Override
  public @Nullable Batch poll() {
    Batch batch = input;
    input = null;
    scratch.reset();
    return batch == null ? null : transform.apply(batch, scratch);
  }
}
