package dev.freshet.server.mixer;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Lets a bounded number of queries run at once. A bounded number more wait in order of arrival,
/// holding no thread, and the rest are refused.
final class Admission {
  /// With those running, fewer than a node's jobs, so that other statements always have room.
  static final int MAX_WAITING = 160;

  private static final int MIN_RUNNING = 2;
  private static final int MAX_RUNNING = 64;

  /// About what a query's batches and buffers take on each thread, even if it spills all else.
  private static final long BYTES_PER_THREAD = 16 << 20;

  private final int places;
  private final Set<CompletableSubject> running = new HashSet<>();
  private final SequencedSet<CompletableSubject> waiting = new LinkedHashSet<>();

  Admission(long memoryBytes, int threads) {
    places = Math.clamp(memoryBytes / (BYTES_PER_THREAD * threads), MIN_RUNNING, MAX_RUNNING);
  }

  /// The same events, once it is their turn. Cancelling gives up a place in the queue too.
  <T> Flowable<T> inTurn(Flowable<T> query) {
    return Flowable.using(this::enter, turn -> turn.andThen(query), this::leave);
  }

  private synchronized CompletableSubject enter() {
    CompletableSubject turn = CompletableSubject.create();
    if (running.size() < places) {
      running.add(turn);
      turn.onComplete();
    } else if (waiting.size() < MAX_WAITING) {
      waiting.add(turn);
    } else {
      throw new FreshetException(
          Reason.RATE_LIMIT_EXCEEDED,
          "Exceeded rate limits: this node runs %d queries, and %d more wait for their turn"
              .formatted(places, MAX_WAITING));
    }
    return turn;
  }

  private void leave(CompletableSubject turn) {
    CompletableSubject next = handOn(turn);
    if (next != null) {
      next.onComplete();
    }
  }

  private synchronized @Nullable CompletableSubject handOn(CompletableSubject turn) {
    waiting.remove(turn);
    if (!running.remove(turn) || waiting.isEmpty()) {
      return null;
    }
    CompletableSubject next = waiting.removeFirst();
    running.add(next);
    return next;
  }
}
