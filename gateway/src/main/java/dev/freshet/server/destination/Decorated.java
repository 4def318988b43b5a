package dev.freshet.server.destination;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Names;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import org.jspecify.annotations.Nullable;

/// A table, or one partition of it, as in `orders$20260131`.
public record Decorated(TableName table, @Nullable String partition) {
  /// Reads BigQuery's `TableReference`.
  public static Decorated parse(JsonFields reference, String project) {
    String[] parts = reference.requiredText("tableId").split("\\$", 2);
    var dataset =
        new DatasetName(reference.text("projectId", project), reference.requiredText("datasetId"));
    Names.checkDataset(dataset);
    return new Decorated(dataset.table(parts[0]), parts.length == 2 ? parts[1] : null);
  }

  public static Decorated of(TableName spelled) {
    return parse(new JsonFields(reference(spelled), ""), spelled.dataset().project());
  }

  /// The rows of `found` that it stands for.
  public TableRows rows(Segments segments, Entity.Table found) {
    TableRows all = TableRows.of(segments, found);
    return partition == null ? all : all.inPartition(partition);
  }

  /// The name as clients write it.
  public TableName spelled() {
    return partition == null ? table : table.dataset().table(table.table() + "$" + partition);
  }

  /// Writes BigQuery's `TableReference`.
  public static ObjectNode reference(TableName name) {
    return Json.object()
        .put("projectId", name.dataset().project())
        .put("datasetId", name.dataset().dataset())
        .put("tableId", name.table());
  }
}
