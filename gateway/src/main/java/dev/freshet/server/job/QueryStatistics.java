package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.RestSchema;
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
    Long rows = stats.affectedRows();
    if (rows != null) {
      json.put("numDmlAffectedRows", rows.toString());
      json.putObject("dmlStats").put("insertedRowCount", rows.toString());
    }
    QueryPlanResource.put(json, stats);
    return json;
  }
}
