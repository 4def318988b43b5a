package dev.freshet.server.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.history.JobHistory;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Admits this node's jobs, a bounded number at once, and enters each in the history.
final class RunningJobs {
  private final JobHistory history;
  private final long longestMs;
  private final Quota quota =
      new Quota("running jobs", JobService.MAX_RUNNING_JOBS, JobService.MAX_RUNNING_JOBS / 2);
  private final Map<Cancellation, Quota.Place> running = new HashMap<>();
  private final Set<Cancellation> endless = new HashSet<>();
  private final JobMeters meters = new JobMeters();
  private volatile boolean closing;

  RunningJobs(JobHistory history, Duration longest) {
    this.longestMs = longest.toMillis();
    this.history = history;
  }

  /// A job that is turned away leaves no record, so its client may try again under the same id.
  ///
  /// @param mayExist whether the id comes from a client
  Ticket admit(JobSpec spec, Cancellation cancellation, boolean mayExist) {
    enter(spec.user(), cancellation);
    try {
      Runnable cancel = () -> cancellation.request(Job.stopped("User requested cancellation"));
      if (spec.isDryRun()) {
        return new Ticket(
            new JobRecord(spec, "", System.currentTimeMillis(), null), cancellation, false);
      }
      JobRecord begun =
          mayExist ? history.beginIfUnused(spec, cancel) : history.begin(spec, cancel);
      var ticket = new Ticket(begun, cancellation, mayExist);
      if (spec.kind() != JobSpec.Kind.QUERY) {
        try {
          ticket.beforeWriting(); // Whether a query writes is known only once it is parsed.
        } catch (RuntimeException failure) {
          throw ticket.fail(failure);
        }
      }
      return ticket;
    } catch (RuntimeException failure) {
      leave(cancellation);
      throw failure;
    }
  }

  private synchronized void enter(String user, Cancellation job) {
    try {
      if (closing) {
        throw new FreshetException(
            Reason.BACKEND_ERROR, "The server is shutting down, and has not begun this job");
      }
      running.put(job, quota.take(user));
    } catch (FreshetException refusal) {
      meters.refused();
      throw refusal;
    }
  }

  private synchronized boolean leave(Cancellation job) {
    Quota.Place place = running.remove(job);
    if (place != null) {
      place.release();
      endless.remove(job);
      notifyAll();
    }
    return place != null;
  }

  private synchronized void markEndless(Cancellation job) {
    if (running.containsKey(job)) {
      endless.add(job);
      notifyAll();
    }
  }

  synchronized void admitNoMore() {
    closing = true;
  }

  synchronized void awaitAllButEndless(Duration patience) throws InterruptedException {
    await(() -> running.size() == endless.size(), patience);
  }

  synchronized void awaitNone(Duration patience) throws InterruptedException {
    await(running::isEmpty, patience);
  }

  private synchronized void await(BooleanSupplier done, Duration patience)
      throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!done.getAsBoolean() && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  boolean isClosing() {
    return closing;
  }

  JobMeters meters() {
    return meters;
  }

  synchronized List<Cancellation> all() {
    return List.copyOf(running.keySet());
  }

  /// A job's place among them. Only its first ending counts.
  final class Ticket {
    private final JobRecord begun;
    private final Cancellation cancellation;
    private final boolean mayBeSentAgain;
    private final Disposable timer;
    private volatile Consumer<JobRecord.Ending> beforeEnd = _ -> {};
    private final CompletableFuture<JobRecord> ended = new CompletableFuture<>();

    private Ticket(JobRecord begun, Cancellation cancellation, boolean mayBeSentAgain) {
      this.mayBeSentAgain = mayBeSentAgain;
      this.begun = begun;
      this.cancellation = cancellation;
      long askedMs = begun.spec().configuration().path("jobTimeoutMs").asLong();
      long timeoutMs = askedMs == 0 ? longestMs : Math.min(askedMs, longestMs);
      Runnable timeOut =
          () -> cancellation.request(Job.stopped("Job timed out after " + timeoutMs + " ms"));
      timer = Schedulers.single().scheduleDirect(timeOut, timeoutMs, TimeUnit.MILLISECONDS);
    }

    /// For a job that is meant to run for good.
    void liftTimeLimit() {
      timer.dispose();
      markEndless(cancellation);
    }

    Cancellation cancellation() {
      return cancellation;
    }

    JobRecord begun() {
      return begun;
    }

    void cancel() {
      cancellation.request(Job.stopped("User requested cancellation"));
    }

    /// Has `action` run before anyone hears that the job has ended.
    void beforeEnd(Consumer<JobRecord.Ending> action) {
      beforeEnd = action;
    }

    /// A client that hears no reply sends its job again under the same id. If a crash could lose
    /// the id and keep the write, that would write twice.
    void beforeWriting() {
      if (mayBeSentAgain) {
        history.flush();
      }
    }

    CompletableFuture<JobRecord> ended() {
      return ended;
    }

    void succeed(JsonNode statistics, JobRecord.@Nullable Result result, boolean streamed) {
      end(new JobRecord.Ending(System.currentTimeMillis(), statistics, result, streamed, null));
    }

    /// Returns what to tell the user.
    FreshetException fail(Throwable failure) {
      FreshetException known = JobLog.report(begun.spec(), failure);
      end(JobRecord.Ending.failed(System.currentTimeMillis(), known));
      return known;
    }

    private void end(JobRecord.Ending ending) {
      if (leave(cancellation)) {
        timer.dispose();
        beforeEnd.accept(ending);
        JobRecord record = begun.ended(ending);
        if (!record.spec().isDryRun()) {
          history.end(record);
          JobRecord.Failure failure = ending.failure();
          String outcome = failure == null ? "ok" : failure.reason();
          long millis = Math.max(0, ending.millis() - begun.createdMillis());
          meters.ended(record, outcome, millis);
          JobLog.ended(record, outcome, millis);
        }
        ended.complete(record);
      }
    }
  }
}
