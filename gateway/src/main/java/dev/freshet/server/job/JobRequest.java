package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.plan.Settings;
import dev.freshet.server.access.User;
import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.Json;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Controls;
import dev.freshet.server.statement.Parameters;
import dev.freshet.storage.table.DatasetName;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A script, and all that its meaning depends on.
///
/// @param parameters read on the job's thread, since a type is SQL to be parsed
public record JobRequest(
    User user,
    String sql,
    String project,
    @Nullable DatasetName defaultDataset,
    List<Parameters.Given> parameters,
    ZoneId timeZone,
    Reporting reporting,
    Settings settings,
    Controls controls) {
  public static final String DEFAULT_PROJECT = "local";
  public static final ZoneId DEFAULT_TIME_ZONE = ZoneId.of("UTC");

  /// A script that stands alone, and whose progress nobody watches.
  public static JobRequest of(User user, String sql) {
    return new JobRequest(
        user,
        sql,
        DEFAULT_PROJECT,
        null,
        List.of(),
        DEFAULT_TIME_ZONE,
        Reporting.NONE,
        Settings.DEFAULT,
        Controls.NONE);
  }

  /// The job that a REST client would have sent for it, but for the parameters.
  JobSpec spec(String id) {
    ObjectNode configuration = Json.object();
    ObjectNode query = configuration.putObject("query").put("query", sql);
    if (defaultDataset != null) {
      query
          .putObject("defaultDataset")
          .put("projectId", defaultDataset.project())
          .put("datasetId", defaultDataset.dataset());
    }
    if (controls.dryRun()) {
      configuration.put("dryRun", true);
    }
    return new JobSpec(
        new JobKey(project, id),
        JobSpec.DEFAULT_LOCATION,
        user.name(),
        JobSpec.Kind.QUERY,
        null,
        configuration);
  }
}
