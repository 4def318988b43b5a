package dev.freshet.server.api.stream;

import dev.freshet.server.job.Failures;
import dev.freshet.server.job.Job;
import dev.freshet.server.mixer.UnreadRows;
import dev.freshet.storage.error.FreshetException;
import io.reactivex.rxjava3.subscribers.DisposableSubscriber;
import io.vertx.core.Context;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Moves one query's frames to its client, as fast as credit and the connection allow.
///
/// It asks the job for more frames only as others leave, so a client that stops reading stops the
/// scan. Its state belongs to the connection's event loop.
final class QueryStream {
  private static final int FRAMES_AHEAD = 4;

  /// A request wakes a job's thread. A small result's schema, rows and done need only the first.
  private static final int FRAMES_PER_REQUEST = 3;

  private static final String CANCELLED = "the client asked to stop";

  /// Where frames go. It calls [QueryStream#flush] when it has room again.
  interface Connection {
    boolean isFull();

    void send(Frame frame);
  }

  private final Context eventLoop;
  private final Connection connection;
  private final @Nullable String id;
  private final Job job;
  private final UnreadRows.Share unread;
  private final Queue<Frame> waiting = new ArrayDeque<>();
  private final JobSubscriber subscriber = new JobSubscriber();
  private long credit;
  private int sentSinceRequest;
  private boolean cancelled;
  private boolean ended;

  QueryStream(
      Context eventLoop,
      Connection connection,
      @Nullable String id,
      Job job,
      long credit,
      UnreadRows unreadRows) {
    this.eventLoop = eventLoop;
    this.connection = connection;
    this.id = id;
    this.job = job;
    this.credit = credit;
    this.unread = unreadRows.newShare();
  }

  void start() {
    job.events().map(event -> Frame.of(id, job.id(), event)).subscribe(subscriber);
  }

  void grant(long frames) {
    credit += Math.min(frames, QueryMessage.UNLIMITED - credit);
    flush();
  }

  /// Stops the query, and tells the client how it ended.
  void cancel() {
    cancelled = true;
    job.cancel(CANCELLED);
    flush();
  }

  /// Stops the query of a client that has gone.
  void abandon() {
    ended = true;
    waiting.clear();
    unread.release();
    subscriber.dispose();
  }

  void flush() {
    // The job may have finished with these rows still here. Since it has rows, it is not a write.
    if (cancelled && waiting.stream().anyMatch(frame -> frame.kind() == Frame.Kind.ROWS)) {
      fail(Job.stopped(CANCELLED));
    }
    sendWaiting();
    if (ended) {
      countWaitingRows();
    }
  }

  /// Once the job has ended, no limit on jobs bounds its rows any more.
  private void countWaitingRows() {
    long bytes = 0;
    for (Frame frame : waiting) {
      bytes += frame.kind() == Frame.Kind.ROWS ? frame.json().length : 0;
    }
    if (bytes == 0) {
      unread.release();
      return;
    }
    try {
      unread.growTo(bytes);
    } catch (FreshetException refusal) {
      fail(refusal);
      flush();
    }
  }

  private void sendWaiting() {
    while (!waiting.isEmpty() && !connection.isFull()) {
      Frame.Kind kind = waiting.element().kind();
      if (kind == Frame.Kind.ROWS) {
        if (credit == 0) {
          return;
        }
        credit--;
      }
      connection.send(waiting.remove());
      if (!ended && ++sentSinceRequest == FRAMES_PER_REQUEST) {
        sentSinceRequest = 0;
        subscriber.requestMore();
      }
    }
  }

  /// Puts the error ahead of rows that wait, so that it needs no credit.
  private void fail(FreshetException failure) {
    ended = true;
    waiting.removeIf(frame -> frame.kind() != Frame.Kind.OTHER);
    waiting.add(Frame.error(id, failure));
  }

  /// Hears the job on its threads, and passes what it hears to the event loop.
  private final class JobSubscriber extends DisposableSubscriber<Frame> {
    @Override
    protected void onStart() {
      request(FRAMES_AHEAD);
    }

    void requestMore() {
      request(FRAMES_PER_REQUEST);
    }

    @Override
    public void onNext(Frame frame) {
      onEventLoop(
          () -> {
            ended = frame.kind() == Frame.Kind.LAST;
            waiting.add(frame);
          });
    }

    @Override
    public void onError(Throwable failure) {
      FreshetException known =
          failure instanceof FreshetException reported ? reported : Failures.report(failure);
      onEventLoop(() -> fail(known));
    }

    @Override
    public void onComplete() {
      // The `done` frame has said so.
    }

    private void onEventLoop(Runnable change) {
      eventLoop.runOnContext(
          _ -> {
            if (!ended) {
              change.run();
              flush();
            }
          });
    }
  }
}
