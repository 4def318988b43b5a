package dev.freshet.server.statement;

import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import io.reactivex.rxjava3.core.Flowable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/// Helps statements that lose to other writes. The log keeps them correct; this is for progress.
///
/// Those that remove rows from one table take turns on this gateway. One that loses all the same is
/// run again, a bounded number of times.
final class Contention {
  private static final int MAX_ATTEMPTS = 10;
  private static final long PAUSE_MILLIS = 20;

  /// By table id, the end of the turn of the last statement to ask for one.
  private final Map<String, CompletableFuture<Boolean>> lastTurns = new ConcurrentHashMap<>();

  Attempts begin(Cancellation cancellation) {
    return new Attempts(cancellation);
  }

  /// The attempts of one statement. Closing gives up its turn.
  final class Attempts implements AutoCloseable {
    private final Cancellation cancellation;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private boolean hasTurn;
    private int lost;

    private Attempts(Cancellation cancellation) {
      this.cancellation = cancellation;
    }

    /// Takes the table's turn, and says whether that meant waiting for another statement's commit.
    boolean waitsForTurn(Entity.Table table) {
      if (hasTurn) {
        return false;
      }
      hasTurn = true;
      var ended = new CompletableFuture<Boolean>();
      CompletableFuture<Boolean> previous = lastTurns.put(table.id(), ended);
      // A statement that is cancelled while it waits must not let the next one past.
      var _ =
          (previous == null ? closed : CompletableFuture.allOf(previous, closed))
              .thenRun(
                  () -> {
                    lastTurns.remove(table.id(), ended);
                    ended.complete(true);
                  });
      if (previous != null) {
        await(Flowable.fromCompletionStage(previous));
      }
      return previous != null;
    }

    /// Returns when it is time for another attempt.
    void lost(Conflict conflict) {
      if (++lost == MAX_ATTEMPTS) {
        throw FreshetException.invalidQuery(
            "Could not serialize access due to concurrent update, in %s attempts: %s"
                .formatted(lost, conflict.getMessage()));
      }
      await(
          Flowable.timer(
              ThreadLocalRandom.current().nextLong(PAUSE_MILLIS * lost), TimeUnit.MILLISECONDS));
    }

    private void await(Flowable<?> event) {
      cancellation.guard(event).ignoreElements().blockingAwait();
    }

    @Override
    public void close() {
      closed.complete(true);
    }
  }
}
