package dev.freshet.server.job;

import dev.freshet.server.statement.Cancellation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.Flowable;

/// A script whose client takes its rows as they come. It starts when its one subscriber arrives.
///
/// Events come on a job thread, so the subscriber may spend time encoding them, and only on demand,
/// which reaches back to the scan. A failure is a [FreshetException], and needs no demand.
/// Cancelling the subscription stops the work.
public record Job(String id, Flowable<JobEvent> events, Cancellation cancellation) {
  public static FreshetException stopped(String why) {
    return new FreshetException(Reason.STOPPED, "Job execution was cancelled: " + why);
  }

  /// Ends the events with `stopped`, unless the job's last change is already committing.
  public void cancel(String why) {
    cancellation.request(stopped(why));
  }
}
