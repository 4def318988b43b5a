package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/// Reduces rows to state. It hands that on and starts afresh whenever it outgrows the processor's
/// cache or its share of memory, so it never needs the disk.
final class PartialAggregateOperator implements Operator {
  private static final long MAX_STATE_BYTES = 16 << 20;

  private final Step.Aggregate step;
  private final MemoryPool.Charge charge;
  private final Scratch scratch = new Scratch();
  private AggregateState state;
  private @Nullable Iterator<Batch> output;

  PartialAggregateOperator(Step.Aggregate step, LaneContext context) {
    this.step = step;
    this.charge = context.memory().charge("GROUP BY");
    this.state = new AggregateState(step, scratch);
  }

  @Override
  public void accept(Batch batch) {
    state.add(batch);
    long bytes = state.retainedBytes();
    if (bytes > MAX_STATE_BYTES || !charge.trySet(MemoryPool.withRoomToGrow(bytes))) {
      flush();
    }
  }

  @Override
  public void flush() {
    charge.force(state.retainedBytes());
    output = state.states();
    state = new AggregateState(step, scratch);
  }

  @Override
  public void finish() {
    flush();
  }

  @Override
  public @Nullable Batch poll() {
    if (output != null && !output.hasNext()) {
      output = null;
      charge.set(0);
    }
    return output == null ? null : output.next();
  }

  @Override
  public void close() {
    charge.close();
  }
}
