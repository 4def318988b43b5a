package dev.freshet.server.api.node;

import dev.freshet.storage.error.FreshetException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// Whether a node's store and disks take writes. It tries only when asked, on a thread of its own,
/// and those who ask during a try or just after it share its outcome.
public final class StoreHealth {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final long FRESH_NANOS = Duration.ofSeconds(1).toNanos();

  private final Runnable probe;
  private final Duration patience;
  private CompletableFuture<Optional<String>> outcome =
      CompletableFuture.completedFuture(Optional.empty());
  private boolean trying;
  private long triedNanos = System.nanoTime();

  /// For a store that has just been found to work. `probe` blocks, and throws if it does not.
  public StoreHealth(Runnable probe) {
    this(probe, PATIENCE);
  }

  StoreHealth(Runnable probe, Duration patience) {
    this.probe = probe;
    this.patience = patience;
  }

  /// What is wrong, if anything.
  synchronized CompletableFuture<Optional<String>> fault() {
    if (!trying && System.nanoTime() - triedNanos >= FRESH_NANOS) {
      trying = true;
      String slow =
          "the store or the spill folder takes over %s ms for a small write"
              .formatted(patience.toMillis());
      outcome =
          CompletableFuture.supplyAsync(
                  this::attempt, Thread.ofPlatform().name("freshet-health").daemon()::start)
              .completeOnTimeout(Optional.of(slow), patience.toMillis(), TimeUnit.MILLISECONDS);
    }
    return outcome;
  }

  private Optional<String> attempt() {
    try {
      probe.run();
      return Optional.empty();
    } catch (RuntimeException | Error failure) {
      return Optional.of(FreshetException.from(failure).getMessage());
    } finally {
      synchronized (this) {
        trying = false;
        triedNanos = System.nanoTime();
      }
    }
  }
}
