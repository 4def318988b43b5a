package dev.freshet.server.statement;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Lets only as many queries be planned at once as there are cores. In a rush, hundreds of job
/// threads would otherwise crowd out the lanes that finish queries, and the JIT compiler too.
final class PlanningTurns {
  /// Planning may wait for the store, and that must not stop other queries for long.
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Semaphore turns = new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  <T> T inTurn(Supplier<T> planning) {
    boolean hasTurn = awaitTurn();
    try {
      return planning.get();
    } finally {
      if (hasTurn) {
        turns.release();
      }
    }
  }

  private boolean awaitTurn() {
    try {
      return turns.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
