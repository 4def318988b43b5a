package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.mixer.StageStats;
import java.util.List;

/// Writes a job's stages as BigQuery's `queryPlan`, a list of `ExplainQueryStage`.
final class QueryPlanResource {
  private QueryPlanResource() {}

  static void put(ObjectNode query, JobStats stats) {
    for (StageStats stage : stats.stages()) {
      ObjectNode json = query.withArrayProperty("queryPlan").addObject();
      List<Integer> inputs = stats.stageInputs().get(stage.stage());
      boolean isLast = stage.stage() == stats.stages().size() - 1;
      String kind = isLast ? "Output" : (inputs.isEmpty() ? "Input" : "Compute");
      json.put("name", (stage.stage() < 10 ? "S0" : "S") + stage.stage() + ": " + kind)
          .put("id", Integer.toString(stage.stage()))
          .put("status", "COMPLETE");
      if (!inputs.isEmpty()) {
        ArrayNode ids = json.putArray("inputStages");
        inputs.forEach(input -> ids.add(input.toString()));
      }
      putFigures(json, stage);
    }
  }

  private static void putFigures(ObjectNode json, StageStats stage) {
    double busyMs = stage.readMs() + stage.computeMs() + stage.writeMs();
    double oneShardsShare = busyMs == 0 ? 0 : stage.averageShardMs() / busyMs;
    // What a scan read includes the rows that its filters dropped.
    json.put("recordsRead", Long.toString(Math.max(stage.rowsScanned(), stage.rowsIn())))
        .put("recordsWritten", Long.toString(stage.rowsOut()))
        .put("shuffleOutputBytes", Long.toString(stage.shuffleBytes()))
        .put("shuffleOutputBytesSpilled", Long.toString(stage.spillBytes()))
        .put("slotMs", whole(busyMs))
        .put("waitMsAvg", whole(stage.waitMs() * oneShardsShare))
        .put("readMsAvg", whole(stage.readMs() * oneShardsShare))
        .put("computeMsAvg", whole(stage.computeMs() * oneShardsShare))
        .put("writeMsAvg", whole(stage.writeMs() * oneShardsShare));
  }

  private static String whole(double millis) {
    return Long.toString(Math.round(millis));
  }
}
