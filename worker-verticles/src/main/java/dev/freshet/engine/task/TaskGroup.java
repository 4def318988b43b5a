package dev.freshet.engine.task;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The tasks of one query on one node, which start together and stop together.
public final class TaskGroup {
  private static final Logger LOG = LoggerFactory.getLogger(TaskGroup.class);

  private final ComputePool pool;
  private final Consumer<FreshetException> onFailure;
  private final List<Task> tasks = new CopyOnWriteArrayList<>();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

  /// The tasks that have not ended, and one more until the group is stopped.
  private final AtomicInteger live = new AtomicInteger(1);

  private volatile boolean started;

  /// `onFailure` hears of the first failure, unless the group was stopped before it.
  public TaskGroup(ComputePool pool, Consumer<FreshetException> onFailure) {
    this.pool = pool;
    this.onFailure = onFailure;
  }

  /// Adds a task, before the group starts.
  public <T extends Task> T add(T task) {
    live.incrementAndGet();
    tasks.add(task);
    return task;
  }

  public void start() {
    started = true;
    tasks.forEach(Task::wake);
  }

  /// Ends each task after its current step. Returns whether this call was the first to.
  public boolean stop() {
    boolean first = stopped.compareAndSet(false, true);
    if (first) {
      tasks.forEach(Task::wake);
      taskEnded();
    }
    return first;
  }

  public void fail(Throwable failure) {
    if (stop()) {
      FreshetException explained = FreshetException.from(failure);
      if (explained.reason() == Reason.INTERNAL_ERROR) {
        LOG.error("A query failed", failure);
      }
      onFailure.accept(explained);
    }
  }

  /// Completes once the group is stopped and every task has freed what it held.
  public CompletableFuture<@Nullable Void> ended() {
    return ended;
  }

  ComputePool pool() {
    return pool;
  }

  boolean isStarted() {
    return started;
  }

  boolean isStopped() {
    return stopped.get();
  }

  void taskEnded() {
    if (live.decrementAndGet() == 0) {
      ended.complete(null);
    }
  }
}
