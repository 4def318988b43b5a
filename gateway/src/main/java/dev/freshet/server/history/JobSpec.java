package dev.freshet.server.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// What is known of a job before it runs. The names of its components are stored.
///
/// @param parentJobId the script that it is a statement of
/// @param configuration BigQuery's `JobConfiguration`, as it was sent. Nobody changes it.
public record JobSpec(
    JobKey key,
    String location,
    String user,
    Kind kind,
    @Nullable String parentJobId,
    JsonNode configuration) {
  public static final String DEFAULT_LOCATION = "US";

  private static final int MAX_BYTES = 256 << 10;

  /// What a job does.
  public enum Kind {
    QUERY,
    LOAD,
    COPY,
    EXTRACT;

    /// Its name in a job's configuration and statistics.
    public String field() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static String newId() {
    return "job_" + UUID.randomUUID();
  }

  public String project() {
    return key.project();
  }

  public String id() {
    return key.id();
  }

  /// The `query`, `load`, `copy` or `extract` object of the configuration.
  public JsonNode details() {
    return configuration.path(kind.field());
  }

  /// A dry run is checked and planned, and leaves no record.
  public boolean isDryRun() {
    return new JsonFields(configuration, "configuration").flag("dryRun", false);
  }

  /// The session that it names, or that it starts.
  public @Nullable String sessionId() {
    for (JsonNode property : details().path("connectionProperties")) {
      if (property.path("key").asText().equals("session_id")) {
        return property.path("value").asText();
      }
    }
    return details().path("createSession").asBoolean()
        ? UUID.nameUUIDFromBytes(fullId().getBytes(StandardCharsets.UTF_8)).toString()
        : null;
  }

  /// The same, unless it is so large that it would push many others out of the history.
  JobSpec abridged() {
    if (Json.bytes(configuration).length <= MAX_BYTES) {
      return this;
    }
    ObjectNode shorter = configuration.deepCopy();
    ObjectNode details =
        shorter
            .withObjectProperty(kind.field())
            .retain(
                "query", "destinationTable", "priority", "createSession", "connectionProperties");
    if (details.has("query")) {
      int[] start = details.path("query").asText().codePoints().limit(MAX_BYTES / 4).toArray();
      details.put("query", new String(start, 0, start.length));
    }
    return new JobSpec(key, location, user, kind, parentJobId, shorter);
  }

  /// The spelling of BigQuery's messages.
  public String fullId() {
    return project() + ":" + location + "." + id();
  }
}
