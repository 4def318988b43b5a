package dev.freshet.server.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A table's partitioning and clustering, by column names. It becomes a [Layout] by way of SQL, so
/// that CREATE TABLE's rules are the only ones.
public record Arrangement(@Nullable PartitionBy partitionBy, List<String> clusterBy) {
  /// The ways to ask for partitions.
  public sealed interface PartitionBy {}

  public record Expression(String sql) implements PartitionBy {}

  /// With no column, by ingestion time.
  public record Time(@Nullable String column, Partitioning.Unit unit) implements PartitionBy {}

  public record Range(String column, long start, long end, long interval) implements PartitionBy {}

  public static Arrangement parse(JsonFields json, @Nullable String expression) {
    boolean byTime = json.has("timePartitioning");
    boolean byRange = json.has("rangePartitioning");
    if ((byTime && byRange) || (expression != null && (byTime || byRange))) {
      throw FreshetException.invalid("A table can be partitioned in only one way");
    }
    PartitionBy partitionBy = expression == null ? null : new Expression(expression);
    if (byTime) {
      partitionBy = time(json.object("timePartitioning"));
    } else if (byRange) {
      partitionBy = range(json.object("rangePartitioning"));
    }
    JsonFields clustering = json.object("clustering");
    JsonNode names = clustering.get("fields");
    if (!JsonFields.isAbsent(names) && !names.isArray()) {
      throw clustering.invalid("fields", "an array of column names");
    }
    return new Arrangement(partitionBy, names.valueStream().map(JsonNode::asText).toList());
  }

  private static Time time(JsonFields options) {
    String column = options.text("field");
    String type = options.text("type", "DAY");
    options.accept("expirationMs", "requirePartitionFilter"); // They are no part of a layout.
    options.refuseUnbuilt();
    return Arrays.stream(Partitioning.Unit.values())
        .filter(unit -> unit.name().equals(type))
        .map(unit -> new Time(column, unit))
        .findFirst()
        .orElseThrow(() -> options.invalid("type", "HOUR, DAY, MONTH or YEAR"));
  }

  private static Range range(JsonFields options) {
    JsonFields range = options.object("range");
    return new Range(
        options.requiredText("field"),
        integer(range, "start"),
        integer(range, "end"),
        integer(range, "interval"));
  }

  private static long integer(JsonFields fields, String name) {
    try {
      return Long.parseLong(fields.get(name).asText());
    } catch (NumberFormatException _) {
      throw fields.invalid(name, "a whole number");
    }
  }

  public static Arrangement of(Layout layout) {
    PartitionBy partitionBy =
        switch (layout.partitioning()) {
          case null -> null;
          case Partitioning.ByTime by ->
              new Time(by.byIngestionTime() ? null : name(layout, by.columnId()), by.unit());
          case Partitioning.ByRange by ->
              new Range(name(layout, by.columnId()), by.start(), by.end(), by.interval());
        };
    return new Arrangement(
        partitionBy, layout.clustering().stream().map(id -> name(layout, id)).toList());
  }

  private static String name(Layout layout, int id) {
    return layout.columns().stream()
        .filter(column -> column.id() == id)
        .map(TableColumn::name)
        .findFirst()
        .orElseThrow();
  }

  boolean isGiven() {
    return partitionBy != null || !clusterBy.isEmpty();
  }

  /// This, with what it leaves unsaid taken from `other`.
  Arrangement orElse(Arrangement other) {
    return new Arrangement(
        partitionBy == null ? other.partitionBy : partitionBy,
        clusterBy.isEmpty() ? other.clusterBy : clusterBy);
  }

  public Layout layout(List<Field> fields) {
    String sql = partitionSql(fields);
    try {
      Layout layout = Analyzer.layout(fields, sql, clusterBy);
      return partitionBy instanceof Time time && time.column() == null
          ? layout.withPartitioning(
              new Partitioning.ByTime(Partitioning.INGESTION_TIME, time.unit()))
          : layout;
    } catch (FreshetException e) {
      String clauses =
          (sql == null ? "" : " PARTITION BY " + sql)
              + (clusterBy.isEmpty() ? "" : " CLUSTER BY " + String.join(", ", clusterBy));
      throw new FreshetException(
          e.reason() == Reason.INVALID_QUERY ? Reason.INVALID : e.reason(),
          "Cannot make a table" + clauses + ": " + e.getMessage(),
          e);
    }
  }

  private @Nullable String partitionSql(List<Field> fields) {
    return switch (partitionBy) {
      case null -> null;
      case Expression(String sql) -> {
        // Whoever names a column of an inferred type cannot know that it needs a function.
        boolean needsDay = timeType(fields, sql.strip()) != ScalarType.DATE;
        yield needsDay ? "DATE(" + identifier(sql.strip()) + ")" : sql;
      }
      case Time time -> {
        String column = time.column();
        if (column == null) {
          yield null;
        }
        Partitioning.Unit unit = time.unit();
        ScalarType type = timeType(fields, column);
        yield type == ScalarType.DATE && unit == Partitioning.Unit.DAY
            ? identifier(column)
            : type + "_TRUNC(" + identifier(column) + ", " + unit + ")";
      }
      case Range(String column, long start, long end, long interval) ->
          String.format(
              Locale.ROOT,
              "RANGE_BUCKET(%s, GENERATE_ARRAY(%d, %d, %d))",
              identifier(column),
              start,
              end,
              interval);
    };
  }

  /// The column's type if it has a time of day, and else DATE.
  private static ScalarType timeType(List<Field> fields, String column) {
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(column))
        .map(Field::type)
        .filter(type -> type == ScalarType.TIMESTAMP || type == ScalarType.DATETIME)
        .map(ScalarType.class::cast)
        .findFirst()
        .orElse(ScalarType.DATE);
  }

  private static String identifier(String name) {
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
  }
}
