package dev.freshet.server.statement;

import dev.freshet.shard.owner.OwnerClient;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import io.reactivex.rxjava3.core.Flowable;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Helps statements that lose to other writes. The log keeps them correct; this is for progress.
///
/// Those that remove rows from one table take turns on this gateway. One that loses all the same is
/// run again, a bounded number of times, and soon with the dataset's changes and compaction held.
final class Contention {
  private static final int MAX_ATTEMPTS = 10;
  private static final int ATTEMPTS_BEFORE_HOLD = 2;
  private static final long PAUSE_MILLIS = 20;

  /// A hold lasts at most this long, plus a few times what the last attempt took.
  private static final Duration SHORTEST_HOLD = Duration.ofSeconds(2);

  private static final int HOLD_IN_ATTEMPTS = 3;

  private final OwnerClient owners;

  /// By table id, the end of the turn of the last statement to ask for one.
  private final Map<String, CompletableFuture<Boolean>> lastTurns = new ConcurrentHashMap<>();

  Contention(OwnerClient owners) {
    this.owners = owners;
  }

  Attempts begin(Cancellation cancellation) {
    return new Attempts(cancellation);
  }

  /// The attempts of one statement. Closing gives up its turn.
  final class Attempts implements AutoCloseable {
    private final Cancellation cancellation;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private Entity.@Nullable Table contended;
    private OwnerClient.Hold hold = () -> {};
    private long startNanos = System.nanoTime();
    private int lost;

    private Attempts(Cancellation cancellation) {
      this.cancellation = cancellation;
    }

    /// Takes the table's turn, and says whether that meant waiting for another statement's commit.
    boolean waitsForTurn(Entity.Table table) {
      if (contended != null) {
        return false;
      }
      contended = table;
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
        startNanos = System.nanoTime();
      }
      return previous != null;
    }

    /// Returns when it is time for another attempt.
    void lost(Conflict conflict) {
      Duration took = Duration.ofNanos(System.nanoTime() - startNanos);
      release();
      if (++lost == MAX_ATTEMPTS) {
        throw FreshetException.invalidQuery(
            "Could not serialize access due to concurrent update, in %s attempts: %s"
                .formatted(lost, conflict.getMessage()));
      }
      await(
          Flowable.timer(
              ThreadLocalRandom.current().nextLong(PAUSE_MILLIS * lost), TimeUnit.MILLISECONDS));
      if (lost >= ATTEMPTS_BEFORE_HOLD && contended != null) {
        hold(contended.name().dataset(), SHORTEST_HOLD.plus(took.multipliedBy(HOLD_IN_ATTEMPTS)));
      }
      startNanos = System.nanoTime();
    }

    private void hold(DatasetName dataset, Duration atMost) {
      try {
        hold = cancellation.interrupting(() -> owners.hold(dataset, atMost));
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
        throw FreshetException.from(stopped);
      }
    }

    private void release() {
      hold.close();
      hold = () -> {};
    }

    private void await(Flowable<?> event) {
      cancellation.guard(event).ignoreElements().blockingAwait();
    }

    @Override
    public void close() {
      release();
      closed.complete(true);
    }
  }
}
