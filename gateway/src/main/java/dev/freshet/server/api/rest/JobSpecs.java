package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Reads the input half of BigQuery's `Job`.
final class JobSpecs {
  private static final Pattern ID = Pattern.compile("[\\w-]{1,1024}");
  private static final int MAX_LABELS = 64;
  private static final int MAX_LABEL_LENGTH = 63;

  /// Options of Node's client that it leaves in a job's details. BigQuery has no such fields there.
  private static final List<String> CLIENT_OPTIONS =
      List.of(
          "autoPaginate",
          "jobCreationMode",
          "location",
          "maxApiCalls",
          "maxResults",
          "parseJSON",
          "skipParsing",
          "timeoutMs",
          "types",
          "wrapIntegers");

  private JobSpecs() {}

  static JobSpec of(Call call, ObjectNode job) {
    String project = call.project();
    var json = new JsonFields(job, "");
    JsonFields reference = json.object("jobReference");
    String id = reference.text("jobId", JobSpec.newId());
    if (!ID.matcher(id).matches()) {
      throw reference.invalid("jobId", "up to 1024 letters, digits, underscores and dashes");
    }
    if (!reference.text("projectId", project).equals(project)) {
      throw reference.invalid("projectId", "the project in the URL, " + project);
    }
    JsonFields configuration = json.object("configuration");
    configuration.count("jobTimeoutMs", 0);
    checkLabels(configuration);
    List<JobSpec.Kind> kinds =
        Stream.of(JobSpec.Kind.values()).filter(kind -> configuration.has(kind.field())).toList();
    if (kinds.size() != 1) {
      throw json.invalid("configuration", "exactly one of query, load, copy and extract");
    }
    JobSpec.Kind kind = kinds.getFirst();
    configuration.object(kind.field());
    if (configuration.flag("dryRun", false) && kind != JobSpec.Kind.QUERY) {
      throw FreshetException.notImplemented("a dryRun of a " + kind.field() + " job");
    }
    configuration.accept("jobType");
    configuration.refuseUnbuilt();
    ObjectNode kept = job.withObjectProperty("configuration").deepCopy();
    kept.withObjectProperty(kind.field()).remove(CLIENT_OPTIONS);
    return new JobSpec(
        new JobKey(project, id),
        reference.text("location", JobSpec.DEFAULT_LOCATION),
        call.user().name(),
        kind,
        null,
        kept);
  }

  /// Reads the job that comes with an upload.
  static JobSpec ofUpload(Call call, ObjectNode job) {
    JobSpec spec = of(call, job);
    if (spec.kind() != JobSpec.Kind.LOAD) {
      throw FreshetException.invalid("An upload needs configuration.load");
    }
    if (!call.user().isAdmin()) { // The job checks too, but only after the last byte.
      JsonFields table =
          new JsonFields(spec.details(), "configuration.load").object("destinationTable");
      call.permissions().require(AccessRole.WRITER, Decorated.parse(table, spec.project()).table());
    }
    return spec;
  }

  private static void checkLabels(JsonFields configuration) {
    Map<String, String> labels = configuration.texts("labels");
    if (labels.size() > MAX_LABELS
        || Stream.concat(labels.keySet().stream(), labels.values().stream())
            .anyMatch(text -> text.codePointCount(0, text.length()) > MAX_LABEL_LENGTH)) {
      throw configuration.invalid(
          "labels",
          "at most %s, with keys and values of up to %s characters"
              .formatted(MAX_LABELS, MAX_LABEL_LENGTH));
    }
  }
}
