package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reduces rows to state. It hands that on and starts afresh whenever it outgrows the processor's
/// cache or its share of memory, so it never needs the disk.
///
/// Where that state had hardly fewer groups than rows, grouping is wasted work. The operator then
/// stands aside, and turns rows into state one by one for a while before it tries again.
final class PartialAggregateOperator implements Operator {
  private static final long MAX_STATE_BYTES = 16 << 20;

  private static final double USELESS_GROUPS_PER_ROW = 0.6;
  private static final int ROWS_ASIDE_PER_ROW_TRIED = 16;

  private final Step.Aggregate step;
  private final MemoryPool.Charge charge;
  private final Scratch scratch = new Scratch();
  private AggregateState state;
  private long rowsInState;
  private long rowsToStandAside;
  private @Nullable Iterator<Batch> output;

  PartialAggregateOperator(Step.Aggregate step, LaneContext context) {
    this.step = step;
    this.charge = context.memory().charge("GROUP BY");
    this.state = new AggregateState(step, scratch);
  }

  @Override
  public void accept(Batch batch) {
    if (rowsToStandAside > 0) {
      rowsToStandAside -= batch.size();
      output = List.of(state.statesOfRows(batch)).iterator();
      return;
    }
    state.add(batch);
    rowsInState += batch.size();
    long bytes = state.retainedBytes();
    if (bytes > MAX_STATE_BYTES || !charge.trySet(MemoryPool.withRoomToGrow(bytes))) {
      if (step.phase() == Step.Phase.PARTIAL
          && state.groups() > USELESS_GROUPS_PER_ROW * (double) rowsInState) {
        rowsToStandAside = ROWS_ASIDE_PER_ROW_TRIED * rowsInState;
      }
      flush();
    }
  }

  @Override
  public void flush() {
    charge.force(state.retainedBytes());
    output = state.states();
    rowsInState = 0;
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
