package dev.freshet.server.history;

import com.fasterxml.jackson.databind.JsonNode;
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

  /// The user of a server without authentication.
  public static final String ANONYMOUS = "anonymous";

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

  /// The spelling of BigQuery's messages.
  public String fullId() {
    return project() + ":" + location + "." + id();
  }
}
