package dev.freshet.server.mixer;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/// Bounds the results that wait for slow clients and that [Admission] does not: those of queries
/// that skip it, and those of queries that have ended.
public final class UnreadRows {
  /// The number of a node's jobs bounds batches this small.
  private static final long FREE_BYTES = 64 << 10;

  private final long limitBytes;
  private final AtomicLong heldBytes = new AtomicLong();

  UnreadRows(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public Share newShare() {
    return new Share();
  }

  /// What `reader` makes of a query's events. The query counts for its largest batch until the
  /// reader ends, which may be long after the query has.
  public <T> Flowable<T> bounded(
      Flowable<QueryEvent> query, Function<Flowable<QueryEvent>, Flowable<T>> reader) {
    return Flowable.using(
        Share::new, share -> reader.apply(query.doOnNext(share::count)), Share::release);
  }

  /// What one query holds.
  public final class Share {
    private long bytes;
    private boolean released;

    private Share() {}

    private void count(QueryEvent event) {
      if (event instanceof QueryEvent.Rows(Batch rows) && rows.retainedBytes() > FREE_BYTES) {
        growTo(rows.retainedBytes());
      }
    }

    /// Counts for at least `size` bytes, or throws if the other queries hold too much already.
    public synchronized void growTo(long size) {
      if (released || size <= bytes) {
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

    public synchronized void release() {
      released = true;
      heldBytes.addAndGet(-bytes);
      bytes = 0;
    }
  }
}
