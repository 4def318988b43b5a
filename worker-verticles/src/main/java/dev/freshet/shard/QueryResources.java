package dev.freshet.shard;

import dev.freshet.cluster.exchange.Exchanges;
import dev.freshet.engine.operator.BuildSide;
import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.segment.Segments;
import java.util.Map;

/// What one query may use on one node.
public record QueryResources(QueryPlan plan, MemoryPool memory, Segments segments) {
  public LaneContext laneContext(Map<Integer, BuildSide> builds) {
    return new LaneContext(plan.environment(), memory, segments, builds);
  }

  public Exchanges.Allowance allowance() {
    return new Exchanges.Allowance(memory, plan.settings().exchangeCredit());
  }
}
