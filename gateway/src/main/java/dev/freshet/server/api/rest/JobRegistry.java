package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNull;

import dev.freshet.server.job.Job;
import dev.freshet.server.job.JobEvent;
import dev.freshet.server.job.JobStats;
import dev.freshet.server.json.Json;
import dev.freshet.server.load.LoadResult;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/// Runs jobs to their end, and keeps their records and results in memory for later requests.
///
/// A finished job is forgotten after an hour or, oldest first, when newer ones need its room.
final class JobRegistry {
  static final Duration LIFETIME = Duration.ofHours(1);

  private static final int RECORD_BYTES = 2048;
  private static final int HEAP_BYTES_PER_JSON_BYTE = 4;

  private record Key(String project, String id) {}

  private final long maxBytes;
  private final InstantSource clock;
  private final Map<Key, Run> runs = new HashMap<>();
  private final Queue<Run> finished = new ArrayDeque<>();
  private long bytes;

  JobRegistry(long maxBytes, InstantSource clock) {
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  /// Starts a job, and calls `cleanUp` when it ends. If this throws, it has done neither.
  JobRecord start(JobSpec spec, Job job, Runnable cleanUp) {
    var run = new Run(new JobRecord(spec, clock.instant(), job.cancellation()));
    long json = Json.bytes(spec.configuration()).length;
    register(run, RECORD_BYTES + json * HEAP_BYTES_PER_JSON_BYTE);
    run.follow(job, cleanUp);
    return run.record;
  }

  synchronized JobRecord get(String project, String id) {
    Run run = runs.get(new Key(project, id));
    if (run == null) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Job " + project + ":" + id);
    }
    return run.record;
  }

  synchronized void expire() {
    Instant cutoff = clock.instant().minus(LIFETIME);
    while (!finished.isEmpty()
        && requireNonNull(finished.element().record.ending()).time().isBefore(cutoff)) {
      forget(finished.remove());
    }
  }

  synchronized void requireUnused(JobSpec spec) {
    Run holder = runs.get(new Key(spec.project(), spec.id()));
    if (holder != null && !holder.turnedAway) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Job " + spec.fullId());
    }
  }

  private synchronized void register(Run run, long recordBytes) {
    requireUnused(run.record.spec());
    charge(run, recordBytes);
    run.recordBytes = recordBytes;
    runs.put(run.key, run);
  }

  private synchronized void charge(Run run, long more) {
    if (run.bytes + more > maxBytes / 2) {
      throw FreshetException.resourcesExceeded(
          ("the REST API keeps at most %d MiB of a job. Stream the result from /v1/query, or save"
                  + " it with CREATE TABLE AS")
              .formatted((maxBytes / 2) >> 20));
    }
    while (bytes + more > maxBytes && !finished.isEmpty()) {
      forget(finished.remove());
    }
    if (bytes + more > maxBytes) {
      throw FreshetException.resourcesExceeded("running jobs fill the memory for stored results");
    }
    bytes += more;
    run.bytes += more;
  }

  private synchronized void finish(Run run, Outcome outcome) {
    if (run.record.ending() != null) {
      return; // Cancelled just after it was done.
    }
    run.record.end(new JobRecord.Ending(outcome, clock.instant()));
    if (outcome instanceof Outcome.Failed(FreshetException failure)) {
      run.turnedAway = failure.reason() == Reason.RATE_LIMIT_EXCEEDED;
      run.rows.clear();
      bytes -= run.bytes - run.recordBytes;
      run.bytes = run.recordBytes;
    }
    finished.add(run);
  }

  private void forget(Run run) {
    runs.remove(run.key, run);
    bytes -= run.bytes;
  }

  /// Gathers a job's events into its outcome.
  private final class Run {
    final Key key;
    final JobRecord record;
    final NavigableMap<Long, Batch> rows = new TreeMap<>();
    long bytes;
    long recordBytes;

    /// It never ran, so its client may try again under the same id.
    boolean turnedAway;

    private List<Field> fields = List.of();
    private long rowCount;

    Run(JobRecord record) {
      this.key = new Key(record.spec().project(), record.spec().id());
      this.record = record;
    }

    void follow(Job job, Runnable cleanUp) {
      long timeoutMs = record.spec().timeoutMs();
      Runnable timeOut = () -> record.cancel("Job timed out after " + timeoutMs + " ms");
      Disposable timer =
          timeoutMs == 0
              ? Disposable.empty()
              : Schedulers.single().scheduleDirect(timeOut, timeoutMs, TimeUnit.MILLISECONDS);
      var _ =
          job.events()
              .doFinally(timer::dispose)
              .doFinally(cleanUp::run)
              .subscribe(
                  this::accept,
                  failure -> finish(this, new Outcome.Failed(FreshetException.from(failure))));
    }

    private void accept(JobEvent event) {
      switch (event) {
        // BigQuery answers a CREATE with the new columns, and no rows.
        case JobEvent.Schema schema ->
            fields = schema.fields().isEmpty() ? schema.declared() : schema.fields();
        case JobEvent.Progress _, JobEvent.Partial _ -> {}
        case JobEvent.Rows(Batch slice) -> {
          Batch kept = slice.copy(); // A slice may keep far more alive than its own rows.
          charge(this, kept.retainedBytes());
          rows.put(rowCount, kept);
          rowCount += kept.size();
        }
        case JobEvent.Done(JobStats stats) ->
            finish(this, new Outcome.Answered(fields, rows, stats));
        case JobEvent.Loaded(LoadResult result) -> finish(this, new Outcome.Loaded(result));
      }
    }
  }
}
