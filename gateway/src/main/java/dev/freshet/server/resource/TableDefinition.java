package dev.freshet.server.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.server.destination.Arrangement;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.RestSchema;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.ColumnDefaults;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.ForeignKey;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a `Table` in a request asks for.
sealed interface TableDefinition {
  Metadata metadata();

  record Table(
      List<Field> fields, Arrangement arrangement, List<String> primaryKey, Metadata metadata)
      implements TableDefinition {
    /// The layout of a new table, by the rules of CREATE TABLE. A column's id is its position.
    Layout layout() {
      Environment now = Environment.of(ZoneOffset.UTC, Instant.now());
      fields.forEach(field -> ColumnDefaults.check(field, now));
      Layout layout = fields.isEmpty() ? withNoColumns() : arrangement.layout(fields);
      SchemaChanges.checkOptions(layout, metadata);
      for (ForeignKey key : ForeignKey.of(metadata)) {
        for (String column : key.columns()) {
          if (Fields.find(fields, column).isEmpty()) {
            throw FreshetException.invalid(
                "A foreign key names " + column + ", which is no column");
          }
        }
      }
      try {
        return primaryKey.isEmpty() ? layout : Analyzer.withPrimaryKey(layout, primaryKey);
      } catch (FreshetException refused) {
        throw FreshetException.invalid("Invalid primary key: " + refused.getMessage());
      }
    }

    private Layout withNoColumns() {
      Partitioning ingestion =
          arrangement.partitionBy() instanceof Arrangement.Time time && time.column() == null
              ? new Partitioning.ByTime(Partitioning.INGESTION_TIME, time.unit())
              : null;
      var layout = new Layout(List.of(), ingestion, List.of());
      if (!Arrangement.of(layout).equals(arrangement)) {
        throw FreshetException.invalid("Partitioning or clustering by a column needs a schema");
      }
      return layout;
    }
  }

  /// `fields` give the columns their descriptions, and their names if `namesColumns`.
  record View(
      String sql,
      List<Field> fields,
      boolean namesColumns,
      Metadata metadata,
      @Nullable Arrangement materialized)
      implements TableDefinition {}

  static TableDefinition read(JsonFields json, String project) {
    List<Field> fields = RestSchema.fromJson(json.get("schema"));
    Metadata metadata =
        Notes.read(json).with(Option.EXPIRATION_MILLIS, Notes.option(json, "expirationTime"));
    TableDefinition definition =
        json.has("view")
            ? view(json.object("view"), fields, metadata)
            : json.has("materializedView")
                ? materializedView(json, fields, metadata)
                : table(json, fields, metadata, project);
    json.accept(
        "tableReference", "location", "streamingBuffer", "cloneDefinition", "snapshotDefinition");
    json.accept(
        json.names().stream().filter(name -> name.startsWith("num")).toArray(String[]::new));
    json.refuseUnbuilt();
    return definition;
  }

  /// Puts a request in one form. `bq` spells the constraints' name otherwise and sends a null
  /// schema for no change, and `requirePartitionFilter` has an older place.
  static ObjectNode normalized(ObjectNode request) {
    String name = "requirePartitionFilter";
    ObjectNode copy = request.deepCopy();
    if (copy.has("table_constraints")) {
      copy.set("tableConstraints", copy.remove("table_constraints"));
    }
    if (!copy.hasNonNull("schema")) {
      copy.remove("schema");
    }
    if (copy.get("timePartitioning") instanceof ObjectNode time && time.hasNonNull(name)) {
      JsonNode value = time.remove(name);
      if (!copy.hasNonNull(name)) {
        copy.set(name, value);
      }
    }
    return copy;
  }

  private static View view(JsonFields view, List<Field> fields, Metadata metadata) {
    if (view.flag("useLegacySql", false)) {
      throw FreshetException.notImplemented("legacy SQL");
    }
    var definition =
        new View(
            view.requiredText("query"),
            fields,
            view.flag("useExplicitColumnNames", false),
            metadata,
            null);
    view.refuseUnbuilt();
    return definition;
  }

  private static View materializedView(JsonFields json, List<Field> fields, Metadata notes) {
    JsonFields view = json.object("materializedView");
    Metadata metadata =
        notes
            .with(Option.ENABLE_REFRESH, flag(view, "enableRefresh"))
            .with(Option.REFRESH_INTERVAL_MILLIS, Notes.option(view, "refreshIntervalMs"))
            .with(
                Option.ALLOW_NON_INCREMENTAL_DEFINITION,
                flag(view, "allowNonIncrementalDefinition"))
            .withMaxStaleness(interval(json.text("maxStaleness", "")));
    var definition =
        new View(
            view.requiredText("query"), fields, false, metadata, Arrangement.parse(json, null));
    view.accept("lastRefreshTime");
    view.refuseUnbuilt();
    return definition;
  }

  private static @Nullable Long flag(JsonFields json, String name) {
    return json.has(name) ? Long.valueOf(json.flag(name, false) ? 1 : 0) : null;
  }

  private static Table table(JsonFields json, List<Field> fields, Metadata notes, String project) {
    JsonFields constraints = json.object("tableConstraints");
    List<ForeignKey> foreign =
        constraints.objects("foreignKeys").stream().map(it -> foreignKey(it, project)).toList();
    List<String> key = constraints.object("primaryKey").strings("columns");
    constraints.refuseUnbuilt();
    Metadata metadata =
        ForeignKey.store(notes, foreign)
            .with(
                Option.PARTITION_EXPIRATION_MILLIS,
                Notes.option(json.object("timePartitioning"), "expirationMs"))
            .with(
                Option.REQUIRE_PARTITION_FILTER,
                json.flag("requirePartitionFilter", false) ? 1L : null)
            .withMaxStaleness(interval(json.text("maxStaleness", "")));
    return new Table(fields, Arrangement.parse(json, null), key, metadata);
  }

  private static ForeignKey foreignKey(JsonFields json, String project) {
    JsonFields table = json.object("referencedTable");
    List<JsonFields> pairs = json.objects("columnReferences");
    if (pairs.isEmpty()) {
      throw json.invalid("columnReferences", "at least one pair of columns");
    }
    return new ForeignKey(
        json.text("name", ""),
        pairs.stream().map(pair -> pair.requiredText("referencingColumn")).toList(),
        DatasetResource.name(table, project).table(table.requiredText("tableId")),
        pairs.stream().map(pair -> pair.requiredText("referencedColumn")).toList());
  }

  private static @Nullable String interval(String text) {
    return text.isEmpty()
        ? null
        : ValueText.parse(ScalarType.INTERVAL, text, ZoneOffset.UTC).toString();
  }
}
