package dev.freshet.engine.task;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// A thread for each core. A task is in its queue at most once, and takes its turn in order.
public final class ComputePool implements AutoCloseable {
  private final ThreadPoolExecutor threads;

  public ComputePool(int size) {
    threads =
        new ThreadPoolExecutor(
            size,
            size,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("compute-", 0).daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  void enqueue(Runnable turn) {
    threads.execute(turn);
  }

  boolean hasWaiting() {
    return !threads.getQueue().isEmpty();
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
