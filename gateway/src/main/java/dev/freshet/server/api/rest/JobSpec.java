package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.job.Job;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import java.util.Locale;
import java.util.regex.Pattern;

/// What a client says about a job of any kind: the input half of BigQuery's `Job`.
///
/// @param configuration as it was sent, to be reported back
/// @param timeoutMs 0 for none
record JobSpec(
    String project, String id, String location, Kind kind, JsonNode configuration, long timeoutMs) {
  static final String DEFAULT_LOCATION = "US";

  private static final Pattern ID = Pattern.compile("[\\w-]{1,1024}");

  /// What a job does.
  enum Kind {
    QUERY,
    LOAD;

    String field() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static JobSpec of(String project, ObjectNode job) {
    var json = new JsonFields(job, "");
    JsonFields reference = json.object("jobReference");
    String id = reference.text("jobId", Job.newId());
    if (!ID.matcher(id).matches()) {
      throw reference.invalid("jobId", "up to 1024 letters, digits, underscores and dashes");
    }
    if (!reference.text("projectId", project).equals(project)) {
      throw reference.invalid("projectId", "the project in the URL, " + project);
    }
    JsonFields configuration = json.object("configuration");
    long timeoutMs = configuration.count("jobTimeoutMs", 0);
    configuration.texts("labels");
    configuration.accept("jobType", "query", "load");
    configuration.refuseUnbuilt();
    if (configuration.has("query") == configuration.has("load")) {
      throw json.invalid("configuration", "exactly one of query and load");
    }
    return new JobSpec(
        project,
        id,
        reference.text("location", DEFAULT_LOCATION),
        configuration.has("query") ? Kind.QUERY : Kind.LOAD,
        job.path("configuration"),
        timeoutMs);
  }

  /// Reads the job that comes with an upload.
  static JobSpec ofUpload(String project, ObjectNode job) {
    JobSpec spec = of(project, job);
    if (spec.kind != Kind.LOAD) {
      throw FreshetException.invalid("An upload needs configuration.load");
    }
    return spec;
  }

  /// The `query` or `load` object of the configuration.
  JsonNode details() {
    return configuration.path(kind.field());
  }

  ObjectNode reference() {
    return Json.object().put("projectId", project).put("jobId", id).put("location", location);
  }

  /// The spelling of BigQuery's messages.
  String fullId() {
    return project + ":" + location + "." + id;
  }
}
