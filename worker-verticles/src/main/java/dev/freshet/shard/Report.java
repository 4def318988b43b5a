package dev.freshet.shard;

import dev.freshet.storage.error.Reason;
import java.util.List;

/// What a shard tells a mixer.
public sealed interface Report {
  String query();

  record Prepared(String query, String node) implements Report {}

  /// Asks for an [Order.Grant].
  record LowOnSplits(String query, String node, int stage) implements Report {}

  /// Splits were read by a stage that does not feed the mixer. Those that do say so with their
  /// rows.
  record Progressed(String query, int splits) implements Report {}

  /// What the build side of a join turned out to be, for a mixer that estimates.
  record Built(String query, int exchange, boolean spilled, boolean multipliesRows)
      implements Report {}

  record Failed(String query, Reason reason, String message) implements Report {}

  record Stopped(String query, String node, List<LaneStats> lanes) implements Report {}

  /// Sent now and then. A mixer that no longer knows the query answers with [Order.Stop], in case
  /// its first was lost.
  record StillRunning(String query, String node) implements Report {}
}
