package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.engine.window.Windows;
import dev.freshet.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/// Computes window functions over a lane's rows, which come sorted by partition and then by order.
final class WindowOperator implements Operator {
  /// Small, so that forced spilling also crosses pages.
  private static final int FORCED_PAGE_ROWS = 64;

  private final Step.Window step;
  private final LaneContext context;
  private @Nullable Windows windows;

  WindowOperator(Step.Window step, LaneContext context) {
    this.step = step;
    this.context = context;
  }

  @Override
  public void accept(Batch batch) {
    if (windows == null) {
      windows = new Windows(step, pageRows(batch), context.memory(), context.spill());
    }
    windows.add(batch);
  }

  /// A page of wide rows has fewer, so that the dozen that are read back stay small.
  private int pageRows(Batch sample) {
    long rowBytes = 1 + sample.copy().retainedBytes() / sample.size();
    int most = context.spill().isForced() ? FORCED_PAGE_ROWS : Batch.ROWS;
    return Math.clamp(context.memory().floorBytes() / 2 / rowBytes, 1, most);
  }

  @Override
  public @Nullable Batch poll() {
    return windows == null ? null : windows.next();
  }

  @Override
  public void finish() {
    if (windows != null) {
      windows.finish();
    }
  }

  @Override
  public void close() {
    if (windows != null) {
      windows.close();
    }
  }
}
