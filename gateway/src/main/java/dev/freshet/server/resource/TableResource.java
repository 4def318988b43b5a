package dev.freshet.server.resource;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.RestSchema;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/// Writes a table or a view as BigQuery's `Table`.
public final class TableResource {
  private static final long USUAL_REFRESH_MILLIS = Duration.ofMinutes(30).toMillis();

  private TableResource() {}

  /// What `tables.list` shows.
  public static ObjectNode brief(Entity entity) {
    TableName name = entity.name();
    Metadata metadata = entity.metadata();
    ObjectNode json = Json.object().put("kind", "bigquery#table").put("id", name.toString());
    json.putObject("tableReference")
        .put("projectId", name.dataset().project())
        .put("datasetId", name.dataset().dataset())
        .put("tableId", name.table());
    Notes.putBrief(json, metadata);
    switch (entity) {
      case Entity.Table table ->
          putArrangement(
              json.put("type", table.isSnapshot() ? "SNAPSHOT" : "TABLE"),
              table.layout(),
              metadata);
      case Entity.View view when view.materialized() != null ->
          putArrangement(json.put("type", "MATERIALIZED_VIEW"), view.materialized(), metadata);
      case Entity.View _ -> json.put("type", "VIEW").putObject("view").put("useLegacySql", false);
    }
    Notes.putOption(json, "expirationTime", metadata, Option.EXPIRATION_MILLIS);
    return json.put("creationTime", Long.toString(entity.times().createdMillis()));
  }

  /// All but the counts and sizes.
  public static ObjectNode definition(Entity entity, Metadata dataset) {
    ObjectNode json = brief(entity).put("location", Notes.location(dataset));
    json.set("schema", RestSchema.toJson(fields(entity)));
    switch (entity) {
      case Entity.Table table -> {
        putConstraints(json, table);
        putOrigin(json, table);
      }
      case Entity.View view when view.materialized() != null ->
          putMaterialized(json.putObject("materializedView"), view);
      case Entity.View view -> {
        ObjectNode query = json.withObjectProperty("view").put("query", view.sql());
        if (view.namesColumns()) {
          query.put("useExplicitColumnNames", true);
        }
      }
    }
    Notes.putText(json, "maxStaleness", entity.metadata().maxStaleness());
    return Notes.finish(json, entity.metadata(), entity.times());
  }

  public static List<Field> fields(Entity entity) {
    return switch (entity) {
      case Entity.Table table -> table.layout().columns().stream().map(TableColumn::field).toList();
      case Entity.View view -> view.fields();
    };
  }

  public static void putSizes(ObjectNode json, TableRows rows) {
    putSizes(json, rows.count(), rows.logicalBytes());
    json.put("numCurrentPhysicalBytes", Long.toString(rows.storedBytes()));
    rows.partitionCount().ifPresent(count -> json.put("numPartitions", Integer.toString(count)));
  }

  /// Freshet has no long-term storage, so every byte is active.
  public static void putSizes(ObjectNode json, long rows, long logicalBytes) {
    json.put("numRows", Long.toString(rows));
    for (String name : List.of("numBytes", "numTotalLogicalBytes", "numActiveLogicalBytes")) {
      json.put(name, Long.toString(logicalBytes));
    }
    json.put("numLongTermBytes", "0").put("numLongTermLogicalBytes", "0");
  }

  private static void putOrigin(ObjectNode json, Entity.Table table) {
    Origin origin = table.origin();
    if (origin != null) {
      String kind = table.isSnapshot() ? "snapshot" : "clone";
      json.putObject(kind + "Definition")
          .put(kind + "Time", Instant.ofEpochMilli(origin.timeMillis()).toString())
          .set("baseTableReference", Decorated.reference(origin.base()));
    }
  }

  private static void putMaterialized(ObjectNode json, Entity.View view) {
    Metadata options = view.metadata();
    json.put("query", view.sql())
        .put("enableRefresh", options.option(Option.ENABLE_REFRESH).orElse(1L) != 0)
        .put(
            "refreshIntervalMs",
            options.option(Option.REFRESH_INTERVAL_MILLIS).orElse(USUAL_REFRESH_MILLIS).toString());
    options
        .option(Option.ALLOW_NON_INCREMENTAL_DEFINITION)
        .ifPresent(flag -> json.put("allowNonIncrementalDefinition", flag != 0));
  }

  private static void putArrangement(ObjectNode json, Layout layout, Metadata metadata) {
    switch (layout.partitioning()) {
      case null -> {}
      case Partitioning.ByTime by -> {
        ObjectNode time = json.putObject("timePartitioning").put("type", by.unit().name());
        layout.column(by.columnId()).ifPresent(column -> time.put("field", column.name()));
        Notes.putOption(time, "expirationMs", metadata, Option.PARTITION_EXPIRATION_MILLIS);
      }
      case Partitioning.ByRange by ->
          json.putObject("rangePartitioning")
              .put("field", layout.column(by.columnId()).orElseThrow().name())
              .putObject("range")
              .put("start", Long.toString(by.start()))
              .put("end", Long.toString(by.end()))
              .put("interval", Long.toString(by.interval()));
    }
    if (!layout.clustering().isEmpty()) {
      json.putObject("clustering").set("fields", names(layout, layout.clustering()));
    }
    if (metadata.requiresPartitionFilter()) {
      json.put("requirePartitionFilter", true);
    }
  }

  private static void putConstraints(ObjectNode json, Entity.Table table) {
    Layout layout = table.layout();
    ObjectNode constraints = Notes.extra(table.metadata()).retain("foreignKeys");
    if (!layout.primaryKey().isEmpty()) {
      constraints.putObject("primaryKey").set("columns", names(layout, layout.primaryKey()));
    }
    if (!constraints.isEmpty()) {
      json.set("tableConstraints", constraints);
    }
  }

  private static ArrayNode names(Layout layout, List<Integer> ids) {
    ArrayNode names = Json.array();
    ids.forEach(id -> names.add(layout.column(id).orElseThrow().name()));
    return names;
  }
}
