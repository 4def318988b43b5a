package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.Json;
import dev.freshet.storage.error.FreshetException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// Writes BigQuery's `Job`.
final class JobResource {
  /// Most jobs are done by then, which spares their clients a round of polling.
  static final Duration BRIEF_WAIT = Duration.ofMillis(200);

  /// A record keeps these with its kind's statistics, and BigQuery has them a level up.
  private static final String[] OF_ANY_KIND = {
    "numChildJobs", "scriptStatistics", "sessionInfo", "transactionInfo"
  };

  private JobResource() {}

  static ObjectNode of(JobRecord job, Call call) {
    JobSpec spec = job.spec();
    String self =
        "%s/bigquery/v2/projects/%s/jobs/%s".formatted(call.origin(), spec.project(), spec.id());
    ObjectNode json = listed(job, true).put("etag", etag(job)).put("selfLink", self);
    json.remove(List.of("state", "errorResult"));
    return putCreationReason(json, spec);
  }

  /// The job as `jobs.list` has it, with its configuration and plan if `full`.
  static ObjectNode listed(JobRecord job, boolean full) {
    JobSpec spec = job.spec();
    ObjectNode json =
        Json.object()
            .put("kind", "bigquery#job")
            .put("id", spec.fullId())
            .put("state", job.state())
            .put("user_email", spec.user())
            .put("principal_subject", "user:" + spec.user());
    json.set("jobReference", reference(spec));
    json.set("statistics", statistics(job, full));
    if (full) {
      json.set("configuration", configuration(job));
    }
    ObjectNode status = json.putObject("status").put("state", job.state());
    FreshetException failure = job.failure();
    if (failure != null) {
      ObjectNode error = Replies.errorProto(failure);
      json.set("errorResult", error);
      status.set("errorResult", error);
      status.putArray("errors").add(error);
    }
    // A load that left rows out succeeds with errors.
    for (JsonNode cause : json.at("/statistics/load/freshetBadRecords")) {
      status
          .withArrayProperty("errors")
          .add(Replies.errorProto(FreshetException.invalid(cause.asText())));
    }
    return json;
  }

  /// A dry run is no job, so it has no id.
  static ObjectNode reference(JobSpec spec) {
    ObjectNode json = Json.object().put("projectId", spec.project());
    return (spec.isDryRun() ? json : json.put("jobId", spec.id())).put("location", spec.location());
  }

  /// A record changes only when its job ends.
  static String etag(JobRecord job) {
    return job.createdMillis() + "-" + job.state();
  }

  static ObjectNode putCreationReason(ObjectNode json, JobSpec spec) {
    if (!spec.isDryRun()) {
      json.putObject("jobCreationReason").put("code", "REQUESTED");
    }
    return json;
  }

  static void putSession(ObjectNode json, JobSpec spec) {
    if (spec.sessionId() != null && !spec.isDryRun()) {
      json.putObject("sessionInfo").put("sessionId", spec.sessionId());
    }
  }

  static void putTimes(ObjectNode json, JobRecord job) {
    String created = Long.toString(job.createdMillis());
    json.put("creationTime", created).put("startTime", created);
    JobRecord.Ending ending = job.ending();
    if (ending != null) {
      json.put("endTime", Long.toString(ending.millis()));
    }
  }

  static void putFrom(JsonNode source, ObjectNode target, String... names) {
    Stream.of(names).filter(source::has).forEach(name -> target.set(name, source.get(name)));
  }

  private static ObjectNode statistics(JobRecord job, boolean full) {
    ObjectNode json = Json.object();
    putTimes(json, job);
    putSession(json, job.spec());
    if (job.spec().parentJobId() != null) {
      json.put("parentJobId", job.spec().parentJobId());
    }
    if (job.statistics() instanceof ObjectNode own && !own.isEmpty()) {
      ObjectNode ofKind = own.deepCopy().remove(List.of(OF_ANY_KIND));
      json.set(job.spec().kind().field(), full ? ofKind : ofKind.without("queryPlan"));
      putFrom(own, json, OF_ANY_KIND);
      putFrom(own, json, "totalBytesProcessed", "totalSlotMs");
    }
    return json;
  }

  private static ObjectNode configuration(JobRecord job) {
    JobSpec spec = job.spec();
    ObjectNode configuration = spec.configuration().deepCopy();
    ObjectNode details = configuration.withObjectProperty(spec.kind().field());
    if (spec.kind() == JobSpec.Kind.LOAD) {
      details.withArrayProperty("sourceUris");
    } else if (spec.kind() == JobSpec.Kind.QUERY) {
      details.put("useLegacySql", false).putIfAbsent("priority", details.textNode("INTERACTIVE"));
      JsonNode table = destination(job);
      if (!table.isMissingNode()) {
        if (!details.hasNonNull("destinationTable")) {
          details.put("writeDisposition", "WRITE_TRUNCATE");
        }
        details.set("destinationTable", table);
      }
    }
    return configuration.put("jobType", spec.kind().name());
  }

  /// dbt finds there the table that a CREATE TABLE AS made.
  private static JsonNode destination(JobRecord job) {
    JobRecord.Ending ending = job.ending();
    JobRecord.Result result = ending == null ? null : ending.result();
    return result == null
        ? job.statistics().path("ddlTargetTable")
        : Decorated.reference(result.table());
  }
}
