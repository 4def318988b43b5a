package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.User;
import dev.freshet.server.history.JobHistory;
import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.job.RunningJobs.Ticket;
import dev.freshet.server.json.Json;
import dev.freshet.server.result.ResultWriter;
import dev.freshet.server.result.StoredResults;
import dev.freshet.server.script.Place;
import dev.freshet.server.session.OpenTransaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Records a script's statements as jobs of their own, one at a time. Thread-safe, since the
/// script's job may be ended from elsewhere.
final class ChildJobs {
  /// So that one loop cannot push every other job out of the history.
  private static final int MAX_RECORDED = 1_000;

  private final JobHistory history;
  private final @Nullable StoredResults results;
  private final Ticket parent;
  private final User user;
  private @Nullable JobRecord running;
  private ObjectNode statistics = Json.object();
  private @Nullable String lastId;
  private long count;
  private long begun;
  private boolean closed;

  ChildJobs(JobHistory history, @Nullable StoredResults results, Ticket parent, User user) {
    this.user = user;
    this.history = history;
    this.results = results;
    this.parent = parent;
    parent.beforeEnd(this::close);
  }

  JobRecord parent() {
    return parent.begun();
  }

  /// How many have ended.
  synchronized long count() {
    return count;
  }

  synchronized long begun() {
    return begun;
  }

  synchronized @Nullable String lastId() {
    return lastId;
  }

  /// That of the one that is running, or of the next. Ids sort in the order of their statements.
  synchronized String currentId() {
    String script =
        UUID.nameUUIDFromBytes(parent().spec().fullId().getBytes(StandardCharsets.UTF_8))
            .toString();
    return String.format(Locale.ROOT, "script_job_%s_%04d", script.replace("-", ""), count);
  }

  synchronized void begin(Place place, @Nullable OpenTransaction transaction) {
    begun++;
    JobSpec script = parent().spec();
    if (closed || count >= MAX_RECORDED || script.isDryRun()) {
      return;
    }
    ObjectNode configuration = Json.object();
    configuration.putObject("query").put("query", place.statement().text());
    if (script.configuration().has("labels")) {
      configuration.set("labels", script.configuration().get("labels"));
    }
    running =
        history.begin(
            new JobSpec(
                new JobKey(script.project(), currentId()),
                script.location(),
                script.user(),
                JobSpec.Kind.QUERY,
                script.id(),
                configuration),
            parent::cancel);
    statistics = Json.object();
    ArrayNode frames =
        statistics
            .putObject("scriptStatistics")
            .put("evaluationKind", "STATEMENT")
            .putArray("stackFrames");
    for (Place frame : place.stack()) {
      frames
          .addObject()
          .put("startLine", frame.position().line())
          .put("startColumn", frame.position().column());
    }
    if (transaction != null) {
      statistics.putObject("transactionInfo").put("transactionId", transaction.id());
    }
    if (script.sessionId() != null) {
      statistics.putObject("sessionInfo").put("sessionId", script.sessionId());
    }
  }

  synchronized void report(JobStats stats, List<Field> declared) {
    statistics.setAll(QueryStatistics.of(stats, declared));
  }

  /// `rows` are none if there were too many to keep.
  synchronized void succeed(List<Field> fields, @Nullable List<Batch> rows) {
    JobRecord.Result result =
        running == null || fields.isEmpty() || rows == null ? null : store(fields, rows);
    end(
        new JobRecord.Ending(
            System.currentTimeMillis(),
            statistics,
            result,
            result == null && !fields.isEmpty(),
            null));
  }

  synchronized void fail(FreshetException failure) {
    end(JobRecord.Ending.failed(System.currentTimeMillis(), failure));
  }

  /// The statement that is still running gave the script its result, or its failure.
  private synchronized void close(JobRecord.Ending script) {
    closed = true;
    if (begun == 0) {
      return; // It was a lone statement.
    }
    end(
        new JobRecord.Ending(
            script.millis(), statistics, script.result(), script.streamed(), script.failure()));
  }

  private void end(JobRecord.Ending ending) {
    if (running != null) {
      history.end(running.ended(ending));
    }
    running = null;
    statistics = Json.object();
    lastId = currentId();
    count++;
  }

  private JobRecord.@Nullable Result store(List<Field> fields, List<Batch> rows) {
    if (results == null) {
      return null;
    }
    ResultWriter writer = results.writer(user, parent().spec().project(), fields);
    try {
      rows.forEach(batch -> ResultRows.slices(batch, fields).forEach(writer::append));
      return new JobRecord.Result(writer.finish(), null);
    } catch (FreshetException _) {
      writer.close();
      return null; // Rows that no table can hold fail a script only if they are its result.
    }
  }
}
