package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.RestSchema;
import dev.freshet.server.statement.Effect;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableName;
import java.util.List;

/// Writes what a script did as BigQuery's `statistics.query`.
final class QueryStatistics {
  private QueryStatistics() {}

  /// `schema` is empty unless it is to be reported.
  static ObjectNode of(JobStats stats, List<Field> schema) {
    String bytes = Long.toString(stats.cost().bytesProcessed());
    ObjectNode json =
        Json.object()
            .put("statementType", stats.statementType())
            .put("totalBytesProcessed", bytes)
            .put("totalBytesBilled", bytes)
            .put("totalPartitionsProcessed", Long.toString(stats.cost().partitionsScanned()))
            .put("totalSlotMs", Long.toString(Math.round(stats.cost().slotMs())))
            .put("cacheHit", false);
    if (!schema.isEmpty()) {
      json.set("schema", RestSchema.toJson(schema));
    }
    for (TableName table : stats.referencedTables()) {
      json.withArrayProperty("referencedTables").add(Decorated.reference(table));
    }
    switch (stats.effect()) {
      case null -> {}
      case Effect.Dml dml -> putDml(json, dml);
      case Effect.Load load -> json.set("loadQueryStatistics", load.statistics());
      case Effect.Export export ->
          json.putObject("exportDataStatistics")
              .put("fileCount", Long.toString(export.files()))
              .put("rowCount", Long.toString(export.rows()));
      case Effect.Ddl ddl -> putDdl(json, ddl);
      case Effect.RoutineDdl(Effect.Operation operation, TableName name) ->
          json.put("ddlOperationPerformed", operation.name())
              .putObject("ddlTargetRoutine")
              .put("projectId", name.dataset().project())
              .put("datasetId", name.dataset().dataset())
              .put("routineId", name.table());
    }
    QueryPlanResource.put(json, stats);
    return json;
  }

  private static void putDml(ObjectNode json, Effect.Dml dml) {
    json.put("numDmlAffectedRows", Long.toString(dml.affectedRows()));
    json.putObject("dmlStats")
        .put("insertedRowCount", Long.toString(dml.inserted()))
        .put("updatedRowCount", Long.toString(dml.updated()))
        .put("deletedRowCount", Long.toString(dml.deleted()));
  }

  private static void putDdl(ObjectNode json, Effect.Ddl ddl) {
    json.put("ddlOperationPerformed", ddl.operation().name());
    String table = ddl.table();
    if (table == null) {
      json.putObject("ddlTargetDataset")
          .put("projectId", ddl.dataset().project())
          .put("datasetId", ddl.dataset().dataset());
    } else {
      json.set("ddlTargetTable", Decorated.reference(ddl.dataset().table(table)));
    }
  }
}
