package dev.freshet.server.job;

import dev.freshet.engine.plan.Settings;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Parameters;
import dev.freshet.storage.table.DatasetName;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A script, and all that its meaning depends on.
///
/// @param parameters read on the job's thread, since a type is SQL to be parsed
public record JobRequest(
    String sql,
    String project,
    @Nullable DatasetName defaultDataset,
    List<Parameters.Given> parameters,
    ZoneId timeZone,
    Reporting reporting,
    Settings settings) {
  public static final String DEFAULT_PROJECT = "local";
  public static final ZoneId DEFAULT_TIME_ZONE = ZoneId.of("UTC");

  /// A script that stands alone, and whose progress nobody watches.
  public static JobRequest of(String sql) {
    return new JobRequest(
        sql, DEFAULT_PROJECT, null, List.of(), DEFAULT_TIME_ZONE, Reporting.NONE, Settings.DEFAULT);
  }
}
