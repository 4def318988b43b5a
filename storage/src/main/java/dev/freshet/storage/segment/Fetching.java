package dev.freshet.storage.segment;

import dev.freshet.storage.error.FreshetException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// Runs reads from a distant store side by side. When too many wait, the caller does its own.
final class Fetching {
  private static final int MAX_RUNNING = 32;
  private static final int MAX_WAITING = 1024;

  private static final Executor POOL =
      new ThreadPoolExecutor(
          MAX_RUNNING,
          MAX_RUNNING,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(MAX_WAITING),
          Thread.ofPlatform().daemon().name("freshet-fetch-", 0).factory(),
          new ThreadPoolExecutor.CallerRunsPolicy());

  private Fetching() {}

  /// Reads for each item, many at a time, and keeps their order.
  static <T, R> Stream<R> map(Stream<T> items, Function<T, R> read) {
    return items
        .map(item -> start(() -> read.apply(item)))
        .gather(Gatherers.windowFixed(MAX_RUNNING))
        .flatMap(started -> started.stream().map(Supplier::get));
  }

  /// Starts a read. The result waits for it, and only then reports a failure.
  static <T> Supplier<T> start(Supplier<T> read) {
    CompletableFuture<T> result = CompletableFuture.supplyAsync(read, POOL);
    return () -> {
      try {
        return result.join();
      } catch (CompletionException e) {
        throw FreshetException.from(e);
      }
    };
  }
}
