package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Skips some rows, passes some, and then lets the lane stop reading.
final class LimitOperator implements Operator {
  private final Scratch scratch = new Scratch();
  private long toSkip;
  private long toPass;
  private @Nullable Batch output;

  LimitOperator(Step.Limit step) {
    toSkip = step.offset();
    toPass = step.count();
  }

  @Override
  public void accept(Batch batch) {
    int skipped = (int) Math.min(toSkip, batch.size());
    int passed = (int) Math.min(toPass, batch.size() - skipped);
    toSkip -= skipped;
    toPass -= passed;
    scratch.reset();
    output = batch.slice(skipped, skipped + passed, scratch);
  }

  @Override
  public @Nullable Batch poll() {
    Batch batch = output;
    output = null;
    return batch;
  }

  @Override
  public boolean isSatisfied() {
    return toPass == 0;
  }
}
