package dev.freshet.server.information;

import static java.util.Objects.requireNonNull;

import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.ForeignKey;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// The statement that would create a dataset, table or view as it is now, without its rows.
final class Ddl {
  private Ddl() {}

  static String of(Dataset dataset) {
    return "CREATE SCHEMA " + SqlText.name(dataset.name()) + options(dataset.metadata()) + ";";
  }

  static String of(Entity entity) {
    return switch (entity) {
      case Entity.Table table when table.isSnapshot() ->
          snapshot(table, requireNonNull(table.origin()));
      case Entity.Table table -> table(table);
      case Entity.View view -> view(view);
    };
  }

  static List<String> names(Layout layout, List<Integer> ids) {
    return Lists.map(ids, id -> layout.column(id).orElseThrow().name());
  }

  private static String table(Entity.Table table) {
    Layout layout = table.layout();
    List<String> elements = new ArrayList<>();
    layout.columns().forEach(it -> elements.add(SqlText.name(it.name()) + " " + field(it.field())));
    if (!layout.primaryKey().isEmpty()) {
      String key = SqlText.names(names(layout, layout.primaryKey()));
      elements.add("PRIMARY KEY (" + key + ") NOT ENFORCED");
    }
    ForeignKey.of(table.metadata()).forEach(key -> elements.add(foreignKey(key)));

    StringBuilder text = new StringBuilder("CREATE TABLE ").append(SqlText.name(table.name()));
    text.append("\n(\n  ").append(String.join(",\n  ", elements)).append("\n)");
    text.append(arrangement(layout));
    return text.append(options(table.metadata())).append(';').toString();
  }

  private static String snapshot(Entity.Table table, Origin origin) {
    return "CREATE SNAPSHOT TABLE %s\nCLONE %s\nFOR SYSTEM_TIME AS OF TIMESTAMP %s%s;"
        .formatted(
            SqlText.name(table.name()),
            SqlText.name(origin.base()),
            SqlText.string(Instant.ofEpochMilli(origin.timeMillis()).toString()),
            options(table.metadata()));
  }

  private static String arrangement(Layout layout) {
    var text = new StringBuilder();
    Partitioning partitioning = layout.partitioning();
    if (partitioning != null) {
      text.append("\nPARTITION BY ").append(partitioning(layout, partitioning));
    }
    if (!layout.clustering().isEmpty()) {
      text.append("\nCLUSTER BY ").append(SqlText.names(names(layout, layout.clustering())));
    }
    return text.toString();
  }

  private static String view(Entity.View view) {
    String columns =
        view.namesColumns() ? "(" + SqlText.names(Lists.map(view.fields(), Field::name)) + ")" : "";
    Layout stored = view.materialized();
    return "CREATE %sVIEW %s%s%s%s\nAS %s;"
        .formatted(
            stored == null ? "" : "MATERIALIZED ",
            SqlText.name(view.name()),
            columns,
            stored == null ? "" : arrangement(stored),
            options(view.metadata()),
            view.sql());
  }

  private static String field(Field field) {
    String defaultValue = field.defaultValue();
    String description = field.description();
    StringJoiner options = new StringJoiner(", ", " OPTIONS(", ")").setEmptyValue("");
    if (description != null) {
      options.add("description=" + SqlText.string(description));
    }
    if (field.rounding() != null) {
      options.add("rounding_mode=" + SqlText.string(field.rounding().name()));
    }
    return SqlText.type(field, Ddl::field)
        + (defaultValue == null ? "" : " DEFAULT " + defaultValue)
        + (field.required() ? " NOT NULL" : "")
        + options;
  }

  private static String foreignKey(ForeignKey key) {
    return "%sFOREIGN KEY (%s) REFERENCES %s(%s) NOT ENFORCED"
        .formatted(
            isUnnamed(key) ? "" : "CONSTRAINT " + SqlText.name(key.name()) + " ",
            SqlText.names(key.columns()),
            SqlText.name(key.table()),
            SqlText.names(key.referenced()));
  }

  /// A key without a name is given one such as `fk$1`, which no statement may give.
  private static boolean isUnnamed(ForeignKey key) {
    return key.name().isEmpty() || key.name().contains("$");
  }

  private static String partitioning(Layout layout, Partitioning partitioning) {
    TableColumn column =
        layout.column(partitioning.columnId()).orElse(HiddenColumns.INGESTION_TIME);
    String name = SqlText.name(column.name());
    return switch (partitioning) {
      case Partitioning.ByRange range ->
          "RANGE_BUCKET(%s, GENERATE_ARRAY(%s, %s, %s))"
              .formatted(name, range.start(), range.end(), range.interval());
      case Partitioning.ByTime time when time.unit() == Partitioning.Unit.DAY ->
          column.type() == ScalarType.DATE ? name : "DATE(" + name + ")";
      case Partitioning.ByTime time ->
          "%s_TRUNC(%s, %s)".formatted(column.type(), name, time.unit());
    };
  }

  static String options(Metadata metadata) {
    List<String> settings = Lists.map(Setting.of(metadata), it -> it.name() + "=" + it.value());
    return settings.isEmpty() ? "" : "\nOPTIONS(\n  " + String.join(",\n  ", settings) + "\n)";
  }
}
