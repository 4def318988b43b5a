package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.history.JobHistory;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.job.RunningJobs.Ticket;
import dev.freshet.server.result.ResultWriter;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Follows a script's events to the job's record and, if it is given `results`, stores the rows.
final class QueryJob {
  private final Ticket ticket;
  private final JobRequest request;
  private final ChildJobs children;
  private final @Nullable StoredResults results;
  private JobEvent.Schema schema = new JobEvent.Schema(List.of(), List.of());
  private @Nullable ResultWriter rows;

  QueryJob(Ticket ticket, JobRequest request, @Nullable StoredResults results, JobHistory history) {
    this.children = new ChildJobs(history, results, ticket, request.user());
    this.ticket = ticket;
    this.request = request;
    this.results = results;
  }

  /// Blocks as `script` does. The job has ended before its subscriber hears so.
  Flowable<JobEvent> start(ScriptRun script) {
    try {
      Flowable<JobEvent> events =
          script.start(ticket::beforeWriting, children).doOnNext(this::observe);
      // What has committed is recorded so, even if the client has gone.
      return script.hasResult()
          ? events.onErrorResumeNext(failure -> Flowable.error(fail(failure)))
          : Flowable.fromIterable(events.toList().blockingGet());
    } catch (
        Throwable failure) { // RxJava would rethrow an Error, and leave the subscriber waiting.
      return Flowable.error(fail(failure));
    }
  }

  private void observe(JobEvent event) {
    if (event instanceof JobEvent.Schema columns) {
      schema = columns;
      if (results != null && !request.controls().dryRun() && !columns.fields().isEmpty()) {
        rows = results.writer(request.user(), request.project(), columns.fields());
      }
    } else if (event instanceof JobEvent.Rows(Batch batch) && rows != null) {
      rows.append(batch);
    } else if (event instanceof JobEvent.Done(JobStats stats)) {
      ObjectNode statistics = QueryStatistics.of(stats, reported());
      if (request.controls().dryRun()) {
        statistics.put("totalBytesBilled", "0").put("totalBytesProcessedAccuracy", "UPPER_BOUND");
        statistics.remove(List.of("numDmlAffectedRows", "dmlStats"));
      }
      if (stats.statementType().equals("SCRIPT") && !request.controls().dryRun()) {
        statistics.put("numChildJobs", Long.toString(children.begun()));
      }
      ticket.succeed(statistics, result(), results == null && !schema.fields().isEmpty());
    }
  }

  /// The columns that no stored result will tell: a dry run's, and those that a CREATE declares.
  private List<Field> reported() {
    return request.controls().dryRun() && schema.declared().isEmpty()
        ? schema.fields()
        : schema.declared();
  }

  private JobRecord.@Nullable Result result() {
    if (results == null) {
      return null;
    }
    DestinationOptions destination = request.controls().destination();
    if (destination != null) {
      Long version = results.version(destination.table().dataset());
      return new JobRecord.Result(destination.name().spelled(), version);
    }
    if (request.controls().dryRun() && !schema.fields().isEmpty()) {
      return new JobRecord.Result(results.unusedName(request.project()), null);
    }
    return rows == null ? null : new JobRecord.Result(rows.finish(), null);
  }

  private FreshetException fail(Throwable failure) {
    FreshetException known = ticket.fail(failure);
    if (rows != null) {
      rows.close();
    }
    return known;
  }
}
