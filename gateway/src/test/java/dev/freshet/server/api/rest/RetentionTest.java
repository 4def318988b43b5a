package dev.freshet.server.api.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.server.job.Job;
import dev.freshet.server.job.JobEvent;
import dev.freshet.server.job.JobStats;
import dev.freshet.server.json.Json;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What the API keeps between requests is bounded in size and age.
class RetentionTest {
  private static final int ROWS_IN_100_KB = 12_500;

  private Instant now = Instant.EPOCH;
  private final JobRegistry registry = new JobRegistry(250_000, () -> now);

  @Test
  void newResultsPushOutTheOldest() {
    for (String id : List.of("a", "b", "c")) {
      run(id, rows(ROWS_IN_100_KB));
    }
    assertThatThrownBy(() -> registry.get("p", "a")).hasMessage("Not found: Job p:a");
    assertThat(registry.get("p", "b").ending().outcome()).isInstanceOf(Outcome.Answered.class);
  }

  @Test
  void aResultTooLargeFailsAloneAndFreesItsRoom() {
    run("kept", rows(ROWS_IN_100_KB));
    assertThat(run("large", rows(ROWS_IN_100_KB).take(1).repeat()))
        .isInstanceOfSatisfying(
            Outcome.Failed.class, f -> assertThat(f.failure()).hasMessageContaining("/v1/query"));
    run("next", rows(ROWS_IN_100_KB));
    assertThat(registry.get("p", "kept").ending().outcome()).isInstanceOf(Outcome.Answered.class);
  }

  @Test
  void aJobThatWasTurnedAwayFreesItsId() {
    run("a", Flowable.error(new FreshetException(Reason.RATE_LIMIT_EXCEEDED, "busy")));
    assertThat(run("a", rows(1))).isInstanceOf(Outcome.Answered.class);
  }

  @Test
  void onlyFinishedJobsExpire() {
    run("finished", rows(1));
    registry.start(spec("running"), new Job(Flowable.never(), new Cancellation()), () -> {});
    now = now.plus(JobRegistry.LIFETIME).plusSeconds(1);
    registry.expire();
    assertThatThrownBy(() -> registry.get("p", "finished")).hasMessageContaining("Not found");
    assertThat(registry.get("p", "running").ending()).isNull();
  }

  @Test
  void uploadsAreBoundedInNumberAndAge(@TempDir Path directory) throws IOException {
    try (var spool = new Spool(directory)) {
      var uploads = new ResumableUploads(spool, () -> now);
      for (int i = 0; i < Spool.MAX_FILES; i++) {
        uploads.begin(spec("load"));
      }
      uploads.expire();
      assertThatThrownBy(() -> uploads.begin(spec("load"))).hasMessageContaining("unfinished");
      now = now.plus(ResumableUploads.IDLE_LIMIT).plusSeconds(1);
      uploads.expire();
      assertThat(uploads.begin(spec("load"))).isNotEmpty();
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aStartingNodeSparesTheUploadsOfALiveOne(@TempDir Path directory) throws IOException {
    try (var live = new Spool(directory)) {
      Path upload = live.create();
      new Spool(directory).close();
      assertThat(upload).exists();
    }
  }

  private Outcome run(String id, Flowable<JobEvent> events) {
    return registry
        .start(spec(id), new Job(events, new Cancellation()), () -> {})
        .ending()
        .outcome();
  }

  private static JobSpec spec(String id) {
    return new JobSpec("p", id, "US", JobSpec.Kind.QUERY, Json.object(), 0);
  }

  private static Flowable<JobEvent> rows(int count) {
    Batch batch = Batch.of(List.of(ScalarType.INT64), Collections.nCopies(count, List.of(1L)));
    var cost = new JobStats.Cost(0, 0, 0, 0, 0, 0, 0);
    return Flowable.just(
        new JobEvent.Rows(batch),
        new JobEvent.Done(
            new JobStats("SELECT", count, null, Duration.ZERO, cost, List.of(), List.of())));
  }
}
