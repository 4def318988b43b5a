package dev.freshet.server.api.rest;

import dev.freshet.server.job.Job;
import dev.freshet.server.statement.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A job that outlives the request that started it.
final class JobRecord {
  /// How and when a job ended.
  record Ending(Outcome outcome, Instant time) {}

  private final JobSpec spec;
  private final Instant created;
  private final Cancellation cancellation;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile @Nullable Ending ending;

  JobRecord(JobSpec spec, Instant created, Cancellation cancellation) {
    this.spec = spec;
    this.created = created;
    this.cancellation = cancellation;
  }

  JobSpec spec() {
    return spec;
  }

  Instant created() {
    return created;
  }

  /// Absent while the job runs.
  @Nullable Ending ending() {
    return ending;
  }

  void end(Ending how) {
    ending = how;
    ended.countDown();
  }

  void cancel(String why) {
    cancellation.request(Job.stopped(why));
  }

  /// Waits for the job to end, but no longer than `patience`.
  @Nullable Ending await(Duration patience) throws InterruptedException {
    return ended.await(patience.toMillis(), TimeUnit.MILLISECONDS) ? ending : null;
  }
}
