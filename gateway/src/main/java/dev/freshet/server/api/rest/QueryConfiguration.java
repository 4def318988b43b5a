package dev.freshet.server.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.plan.Settings;
import dev.freshet.server.access.User;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.job.JobRequest;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.resource.DatasetResource;
import dev.freshet.server.session.Sessions;
import dev.freshet.server.statement.Controls;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ValueText;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Reads BigQuery's `JobConfigurationQuery`, and the `QueryRequest` that abbreviates it.
final class QueryConfiguration {
  private static final List<String> JOB_OPTIONS = List.of("labels", "jobTimeoutMs", "dryRun");

  /// The fields of a `QueryRequest` that shape the call and its reply, not the query.
  private static final List<String> CALL_OPTIONS =
      List.of(
          "kind",
          "location",
          "requestId",
          "timeoutMs",
          "maxResults",
          "formatOptions",
          "jobCreationMode",
          "preserveNulls");

  private QueryConfiguration() {}

  /// The `Job` that a `QueryRequest` stands for. Sent again with its `requestId`, a request gets
  /// the same job id.
  static ObjectNode asJob(User user, ObjectNode request) {
    var fields = new JsonFields(request, "");
    ObjectNode job = Json.object();
    ObjectNode configuration = job.putObject("configuration");
    configuration.setAll(request.deepCopy().retain(JOB_OPTIONS));
    configuration.set("query", request.deepCopy().remove(JOB_OPTIONS).remove(CALL_OPTIONS));
    ObjectNode reference = job.putObject("jobReference").put("location", fields.text("location"));
    String requestId = fields.text("requestId", "");
    if (!requestId.isEmpty()) {
      byte[] identity = (user.tag() + requestId + configuration).getBytes(UTF_8);
      reference.put("jobId", "job_" + UUID.nameUUIDFromBytes(identity));
    }
    return job;
  }

  static JobRequest read(User user, JobSpec spec) {
    var query = new JsonFields(spec.details(), "configuration.query");
    if (query.flag("useLegacySql", false)) {
      throw FreshetException.notImplemented("legacy SQL; set useLegacySql to false");
    }
    // Java's client always names the usual format.
    String format = query.text("queryResultsFormat", "STRUCT_ENCODING");
    if (!format.equals("STRUCT_ENCODING") && !format.equals("QUERY_RESULTS_FORMAT_UNSPECIFIED")) {
      throw FreshetException.notImplemented("the queryResultsFormat " + format);
    }
    ZoneId zone = timeZone(query);
    var request =
        new JobRequest(
            user,
            query.requiredText("query"),
            spec.project(),
            query.has("defaultDataset")
                ? DatasetResource.name(query.object("defaultDataset"), spec.project())
                : null,
            query.objects("queryParameters").stream()
                .map(parameter -> RestParameters.given(parameter, zone))
                .toList(),
            zone,
            Reporting.NONE,
            Settings.DEFAULT,
            new Controls(
                spec.isDryRun(),
                query.count("maximumBytesBilled", Controls.UNLIMITED),
                query.has("destinationTable")
                    ? DestinationOptions.parse(
                        query,
                        spec.project(),
                        DestinationOptions.WriteDisposition.WRITE_EMPTY,
                        null)
                    : null,
                session(query, spec)));
    // Whether parameters have names tells their mode.
    query.accept("priority", "useQueryCache", "parameterMode");
    // These mean something only with a destination table, or in legacy SQL.
    query.accept("createDisposition", "writeDisposition", "allowLargeResults", "flattenResults");
    query.refuseUnbuilt();
    return request;
  }

  private static ZoneId timeZone(JsonFields query) {
    ZoneId zone = JobRequest.DEFAULT_TIME_ZONE;
    for (JsonFields property : query.objects("connectionProperties")) {
      String key = property.requiredText("key");
      if (key.equals("time_zone")) {
        zone = ValueText.zone(property.requiredText("value"));
      } else if (!key.equals("session_id")) {
        throw FreshetException.notImplemented("the connection property " + key);
      }
    }
    return zone;
  }

  private static Sessions.@Nullable Choice session(JsonFields query, JobSpec spec) {
    boolean creates = query.flag("createSession", false);
    if (creates
        && query.objects("connectionProperties").stream()
            .anyMatch(it -> it.requiredText("key").equals("session_id"))) {
      throw FreshetException.invalid("A query cannot have both createSession and a session_id");
    }
    String id = spec.sessionId();
    return id == null ? null : new Sessions.Choice(id, creates);
  }
}
