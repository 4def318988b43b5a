package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.job.JobStats;
import dev.freshet.server.json.Json;
import dev.freshet.server.load.LoadResult;
import dev.freshet.storage.error.FreshetException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// Writes BigQuery's `Job`.
final class JobResource {
  /// Most jobs are done by then, which spares their clients a round of polling.
  private static final Duration BRIEF_WAIT = Duration.ofMillis(200);

  private JobResource() {}

  /// The job once it has ended, or as it is after a brief wait.
  static ObjectNode soon(JobRecord job) throws InterruptedException {
    return of(job, job.await(BRIEF_WAIT));
  }

  static ObjectNode now(JobRecord job) {
    return of(job, job.ending());
  }

  private static ObjectNode of(JobRecord job, JobRecord.@Nullable Ending ending) {
    JobSpec spec = job.spec();
    ObjectNode json = Json.object().put("kind", "bigquery#job").put("id", spec.fullId());
    json.set("jobReference", spec.reference());
    json.set("configuration", configuration(spec));
    ObjectNode status = json.putObject("status").put("state", ending == null ? "RUNNING" : "DONE");
    ObjectNode statistics = json.putObject("statistics");
    putTimes(statistics, job, ending);
    switch (ending == null ? null : ending.outcome()) {
      case null -> {}
      case Outcome.Answered answered -> {
        JobStats stats = answered.stats();
        statistics.put("totalBytesProcessed", Long.toString(stats.cost().bytesProcessed()));
        ObjectNode query =
            statistics
                .putObject("query")
                .put("statementType", stats.statementType())
                .put("totalPartitionsProcessed", Long.toString(stats.cost().partitionsScanned()));
        putQueryStatistics(query, stats);
        QueryPlanResource.put(query, stats);
      }
      case Outcome.Loaded(LoadResult result) -> {
        ObjectNode load =
            statistics
                .putObject("load")
                .put("inputFiles", "1")
                .put("inputFileBytes", Long.toString(result.inputBytes()))
                .put("outputRows", Long.toString(result.outputRows()))
                .put("outputBytes", Long.toString(result.outputBytes()));
        result.notes().forEach(note -> load.withArrayProperty("freshetNotes").add(note));
      }
      case Outcome.Failed(FreshetException failure) -> {
        status.set("errorResult", Replies.errorProto(failure));
        status.putArray("errors").add(Replies.errorProto(failure));
      }
    }
    return json;
  }

  private static ObjectNode configuration(JobSpec spec) {
    ObjectNode configuration = spec.configuration().deepCopy();
    if (spec.kind() == JobSpec.Kind.QUERY) {
      ObjectNode query = configuration.withObjectProperty("query").put("useLegacySql", false);
      query.putIfAbsent("priority", query.textNode("INTERACTIVE"));
    }
    return configuration.put("jobType", spec.kind().name());
  }

  static void putTimes(ObjectNode json, JobRecord job, JobRecord.@Nullable Ending ending) {
    String created = Long.toString(job.created().toEpochMilli());
    json.put("creationTime", created).put("startTime", created);
    if (ending != null) {
      json.put("endTime", Long.toString(ending.time().toEpochMilli()));
    }
  }

  /// The figures that a job and a page of its result both carry.
  static void putQueryStatistics(ObjectNode json, JobStats stats) {
    json.put("totalBytesProcessed", Long.toString(stats.cost().bytesProcessed()))
        .put("totalBytesBilled", "0")
        .put("cacheHit", false);
    Long rows = stats.affectedRows();
    if (rows != null) {
      json.put("numDmlAffectedRows", rows.toString());
      json.putObject("dmlStats").put("insertedRowCount", rows.toString());
    }
  }
}
