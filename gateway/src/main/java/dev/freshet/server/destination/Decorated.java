package dev.freshet.server.destination;

import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Names;
import dev.freshet.storage.table.DatasetName;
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
}
