package dev.freshet.sql.planning;

import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.sql.planning.stage.StageOutline;
import dev.freshet.sql.relation.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// A query ready for the mixer.
///
/// @param splits by stage id, for the stages that read any
/// @param bytesProcessed BigQuery's logical size of the columns and partitions needed
/// @param outlines one for each stage, or none if the plan was not made from a query
public record PlannedQuery(
    QueryPlan plan,
    Map<Integer, List<Split>> splits,
    long bytesProcessed,
    int partitionsScanned,
    int partitionsTotal,
    List<StageOutline> outlines) {

  public PlannedQuery(
      QueryPlan plan,
      Map<Integer, List<Split>> splits,
      long bytesProcessed,
      int partitionsScanned,
      int partitionsTotal) {
    this(plan, splits, bytesProcessed, partitionsScanned, partitionsTotal, List.of());
  }

  /// For each stage, the ids of those that feed it.
  public List<List<Integer>> stageInputs() {
    List<List<Integer>> inputs = Lists.map(plan.stages(), _ -> new ArrayList<>());
    for (Stage stage : plan.stages()) {
      stage.outputs().stream()
          .map(exchange -> plan.readerOf(exchange).id())
          .distinct()
          .forEach(reader -> inputs.get(reader).add(stage.id()));
    }
    return inputs;
  }
}
