package dev.freshet.sql.planning;

import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.planning.stage.StageOutline;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.vector.Batch;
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
  /// Setting up a lane costs about as much as scanning this many rows.
  private static final long MAX_BRIEF_ROWS = 4L * Batch.ROWS;

  public PlannedQuery(
      QueryPlan plan,
      Map<Integer, List<Split>> splits,
      long bytesProcessed,
      int partitionsScanned,
      int partitionsTotal) {
    this(plan, splits, bytesProcessed, partitionsScanned, partitionsTotal, List.of());
  }

  /// Whether it has any stage but the mixer's.
  public boolean needsShards() {
    return plan.stages().size() > 1;
  }

  /// Whether it reads few rows, has no step that could make more of them, and is not asked to
  /// shuffle or broadcast regardless.
  public boolean isBrief() {
    long rows = 0;
    for (Stage stage : plan.stages()) {
      for (Step step : stage.steps()) {
        if (step instanceof Step.Join || step instanceof Step.Unnest) {
          return false;
        }
      }
      for (Split split : splits.getOrDefault(stage.id(), List.of())) {
        if (!(split instanceof Split.OfSegment segment)) {
          return false;
        }
        rows += segment.split().rows();
      }
    }
    return rows <= MAX_BRIEF_ROWS && plan.settings().joins() == Settings.Joins.AUTO;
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
