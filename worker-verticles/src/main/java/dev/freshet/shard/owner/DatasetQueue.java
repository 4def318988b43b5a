package dev.freshet.shard.owner;

import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/// The work that waits for one dataset, in order of arrival. Thread-safe.
///
/// Its bound is the gateways' credit: each has only so many requests and bytes unanswered.
final class DatasetQueue {
  private static final long MAX_GROUP_BYTES = 32 << 20;

  sealed interface Work {}

  /// Requests that commit together, and who hears of each.
  record Commit(List<ChangeRequest> requests, List<Consumer<Outcome>> replies) implements Work {}

  record Hold(Duration atMost, Runnable begun, CountDownLatch released) implements Work {}

  record Tidy() implements Work {}

  private final Deque<Work> waiting = new ArrayDeque<>();
  private long lastGroupBytes;
  private boolean served;

  /// Joins the group that waits last, if it has room. See [#add].
  synchronized boolean add(ChangeRequest request, Consumer<Outcome> reply) {
    long bytes = request.retainedBytes();
    if (waiting.peekLast() instanceof Commit group && lastGroupBytes + bytes <= MAX_GROUP_BYTES) {
      group.requests().add(request);
      group.replies().add(reply);
      lastGroupBytes += bytes;
      return false;
    }
    lastGroupBytes = bytes;
    return add(new Commit(new ArrayList<>(List.of(request)), new ArrayList<>(List.of(reply))));
  }

  /// Returns whether the caller must start a thread, to serve the queue until it is empty.
  synchronized boolean add(Work work) {
    waiting.add(work);
    boolean wasIdle = !served;
    served = true;
    return wasIdle;
  }

  /// Whether there is more to [#take]. If not, the caller's service has ended.
  synchronized boolean hasNext() {
    served = !waiting.isEmpty();
    return served;
  }

  synchronized boolean nextIsCommit() {
    return waiting.peekFirst() instanceof Commit;
  }

  synchronized Work take() {
    return waiting.removeFirst();
  }

  synchronized boolean isIdle() {
    return !served;
  }
}
