package dev.freshet.engine.task;

import dev.freshet.cluster.exchange.Exchanges;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/// Work done in small steps on the compute pool. It never blocks: lacking input or credit, it gives
/// up its thread until someone wakes it.
public abstract class Task implements Exchanges.Owner {
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /// How a step ended.
  protected enum Status {
    /// There is more to do at once.
    READY,
    /// Nothing can be done before the next [#wake].
    WAITING,
    DONE
  }

  private final TaskGroup group;

  /// Calls of [#wake] not yet answered. Whoever raises it from zero queues the task.
  private final AtomicInteger wakeUps = new AtomicInteger();

  protected Task(TaskGroup group) {
    this.group = group;
  }

  /// Does about one batch of work. Steps never overlap, and each sees all that the last did.
  protected abstract Status step();

  /// Frees what the task holds. It is called once, however the task ends.
  protected abstract void release();

  @Override
  public final void wake() {
    if (wakeUps.getAndIncrement() == 0) {
      group.pool().enqueue(this::takeTurn);
    }
  }

  @Override
  public final void fail(Throwable failure) {
    group.fail(failure);
  }

  private void takeTurn() {
    int answered = wakeUps.get();
    switch (stepForATurn()) {
      case READY -> group.pool().enqueue(this::takeTurn);
      case WAITING -> {
        if (wakeUps.addAndGet(-answered) > 0) {
          group.pool().enqueue(this::takeTurn);
        }
      }
      // The count stays above zero, so nothing queues the task again.
      case DONE -> {
        try {
          release();
        } finally {
          group.taskEnded();
        }
      }
    }
  }

  private Status stepForATurn() {
    long start = System.nanoTime();
    try {
      Status status = Status.READY;
      do {
        if (group.isStopped()) {
          return Status.DONE;
        }
        status = group.isStarted() ? step() : Status.WAITING;
      } while (status == Status.READY
          && !(System.nanoTime() - start > TURN_NANOS && group.pool().hasWaiting()));
      return status;
    } catch (RuntimeException | Error failure) {
      fail(failure);
      return Status.DONE;
    }
  }
}
