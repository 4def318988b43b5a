package dev.freshet.shard;

import dev.freshet.engine.plan.Split;
import java.util.List;

/// What a mixer tells a shard. A query is prepared on every shard before it starts on any, so that
/// no parcel arrives before its inbox.
public sealed interface Order {
  String query();

  /// Set up the query's stages, and answer with [Report.Prepared].
  ///
  /// @param reportNanos the least time between a lane's reports of progress, or -1 for none
  /// @param deltas whether stages that feed the mixer send what they hold with each report
  record Prepare(Topology topology, long reportNanos, boolean deltas) implements Order {
    @Override
    public String query() {
      return topology.query();
    }
  }

  /// Run, beginning with these splits.
  record Start(String query, List<Grant> grants) implements Order {}

  /// More splits of one stage, by their ids; `last` if no more will come.
  record Grant(String query, int stage, List<Integer> ids, List<Split> splits, boolean last)
      implements Order {}

  /// End the query, finished or not, and answer with [Report.Stopped] once its memory is free.
  record Stop(String query) implements Order {}
}
