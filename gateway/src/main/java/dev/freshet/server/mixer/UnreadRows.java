package dev.freshet.server.mixer;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.util.concurrent.atomic.AtomicLong;

/// Bounds the results that wait for slow clients, among the queries that skip [Admission]. Until it
/// ends, each counts for the largest batch that it has given.
final class UnreadRows {
  /// The number of a node's jobs bounds batches this small.
  private static final long FREE_BYTES = 64 << 10;

  private final long limitBytes;
  private final AtomicLong heldBytes = new AtomicLong();

  UnreadRows(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  Flowable<QueryEvent> bounded(Flowable<QueryEvent> query) {
    return Flowable.using(Share::new, share -> query.doOnNext(share::count), Share::release);
  }

  private final class Share {
    private long bytes;
    private boolean released;

    synchronized void count(QueryEvent event) {
      long size = event instanceof QueryEvent.Rows(Batch rows) ? rows.retainedBytes() : 0;
      if (released || size <= Math.max(bytes, FREE_BYTES)) {
        return;
      }
      long ofOthers = heldBytes.getAndAdd(size - bytes) - bytes;
      bytes = size;
      if (ofOthers > limitBytes) {
        throw new FreshetException(
            Reason.RATE_LIMIT_EXCEEDED,
            "Exceeded rate limits: this node holds %d MiB of results that clients have not read"
                .formatted(ofOthers >> 20));
      }
    }

    synchronized void release() {
      released = true;
      heldBytes.addAndGet(-bytes);
    }
  }
}
