package dev.freshet.server.statement;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.processors.AsyncProcessor;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/// A request to stop, made from any thread. Work heeds it only where stopping leaves nothing half
/// done, so a write that has begun to commit goes on, and reports that it did.
public final class Cancellation {
  private final AsyncProcessor<Object> signal = AsyncProcessor.create();
  private final AtomicBoolean requested = new AtomicBoolean();

  /// Asks the work to fail with `cause`. Only the first request counts.
  public void request(FreshetException cause) {
    if (!requested.getAndSet(true)) {
      signal.onError(cause);
    }
  }

  /// Throws the cause, if there has been a request.
  public void check() {
    if (signal.getThrowable() instanceof FreshetException cause) {
      throw cause;
    }
  }

  /// The same stream, except that a request cancels it and fails its subscriber.
  public <T> Flowable<T> guard(Flowable<T> stream) {
    return stream.takeUntil(signal);
  }

  /// Waits for `work`, which runs on a thread of its own that a request interrupts.
  public <T> T interrupting(Callable<T> work) throws InterruptedException {
    check();
    var task = new FutureTask<>(work);
    Thread thread = Thread.ofPlatform().name(Thread.currentThread().getName()).start(task);
    Disposable listening = signal.subscribe(_ -> {}, _ -> thread.interrupt());
    try {
      return task.get();
    } catch (ExecutionException wrapped) {
      FreshetException failure = FreshetException.from(wrapped);
      if (failure.reason() == Reason.STOPPED) {
        check(); // The request knows why.
      }
      throw failure;
    } finally {
      listening.dispose();
    }
  }
}
