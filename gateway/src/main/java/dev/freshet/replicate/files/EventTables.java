package dev.freshet.replicate.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.replicate.Choices;
import dev.freshet.replicate.sink.Change;
import dev.freshet.replicate.sink.Json;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.RowEncoder;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.sink.TableDesign;
import dev.freshet.replicate.sink.TargetTable;
import dev.freshet.replicate.sink.Warehouse;
import dev.freshet.storage.error.FreshetException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Turns events into changes, and makes and widens their tables on the way.
final class EventTables {
  /// The key of a table that keeps every change, by which an event that comes twice counts once.
  private static final String EVENT_ID = "datastream_uuid";

  private static final Pattern TIMESTAMP =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?Z");

  private final Warehouse warehouse;
  private final Choices choices;
  private final Runnable beforeAltering;
  private final Map<String, TargetTable> tables = new HashMap<>();
  private final Map<List<String>, RowEncoder> encoders = new HashMap<>();

  EventTables(Warehouse warehouse, Choices choices, Runnable beforeAltering) {
    this.warehouse = warehouse;
    this.choices = choices;
    this.beforeAltering = beforeAltering;
  }

  Change change(Event event) {
    List<String> names = event.names();
    boolean isLog = event.key().isEmpty() || choices.isAppendOnly(names);
    Map<String, JsonNode> row = new LinkedHashMap<>();
    Map<String, String> types = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : event.payload().properties()) {
      if (!choices.excludes(names, field.getKey())) {
        String column = Sql.nameFor(field.getKey());
        String type = event.types().getOrDefault(field.getKey(), typeOf(field.getValue()));
        row.put(column, field.getValue());
        if (!type.isEmpty()) {
          types.put(column, type);
        }
      }
    }
    if (isLog) {
      row.put(EVENT_ID, event.json().path("uuid"));
      types.put(EVENT_ID, "STRING");
    }
    List<String> key = isLog ? List.of(EVENT_ID) : event.key().stream().map(Sql::nameFor).toList();
    if (!types.keySet().containsAll(key)) {
      return refusal(event, "The event has no value for its key " + String.join(", ", key));
    }
    TargetTable table = fitted(names, new TableDesign(types, key, isLog));
    row.keySet().removeIf(column -> table.column(column) == null); // NULL, of no known type so far.
    List<String> columns = List.copyOf(row.keySet());
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      String name = columns.get(i);
      values[i] = value(requireNonNull(row.get(name)), requireNonNull(table.column(name)).type());
    }
    RowEncoder encoder =
        encoders.computeIfAbsent(
            Stream.concat(Stream.of(table.name()), columns.stream()).toList(),
            _ -> new RowEncoder(table, columns));
    Origin origin = event.origin();
    return origin.deletes() && !isLog
        ? encoder.delete(values, origin)
        : encoder.upsert(values, origin);
  }

  /// A dead letter for an event that names no row. It has no table, so a replay leaves it.
  static Change refusal(Event event, String cause) {
    return new Change(
        new TargetTable("", 0, 0, Map.of(), List.of()), Json.bytes(event.json()), "", cause);
  }

  private TargetTable fitted(List<String> names, TableDesign needed) {
    String name = names.getFirst();
    TargetTable table =
        tables.containsKey(name) ? tables.get(name) : warehouse.table(name).orElse(null);
    if (table == null) {
      needed.create(warehouse, name, choices.partitioningOf(names));
      table = warehouse.existingTable(name);
    }
    if (!table.hasKey(needed.key()) && (table.rows() > 0 || !table.key().isEmpty())) {
      throw FreshetException.invalid(
          "The events of %s need the primary key (%s), and its table has (%s). Drop the table, or use another dataset"
              .formatted(name, String.join(", ", needed.key()), String.join(", ", table.key())));
    }
    Map<String, String> narrow = new HashMap<>();
    boolean fits = table.hasKey(needed.key());
    for (Map.Entry<String, String> column : needed.columns().entrySet()) {
      TargetTable.Column has = table.column(column.getKey());
      boolean widens =
          has != null
              && has.type().equals("INT64")
              && TableDesign.widens(has.type(), column.getValue());
      if (widens && !table.key().contains(requireNonNull(has).name())) {
        narrow.put(column.getKey(), "INT64");
      }
      fits &= has != null;
    }
    if (!fits || !narrow.isEmpty()) {
      beforeAltering.run();
      needed.fit(warehouse, table, narrow);
      table = warehouse.existingTable(name);
      encoders.clear();
    }
    tables.put(name, table);
    return table;
  }

  private static @Nullable Object value(JsonNode value, String type) {
    if (value.isNull()) {
      return null;
    }
    if (value.isContainerNode()) {
      return type.equals("JSON") || type.equals("STRING") ? value.toString() : value;
    }
    // Datastream's JSON writes a DATETIME as it does a TIMESTAMP.
    return type.equals("DATETIME") ? value.asText().replaceFirst("Z$", "") : value.asText();
  }

  /// The type that loses nothing of a JSON value, or none for a null.
  private static String typeOf(JsonNode value) {
    if (value.isNumber()) {
      return value.isIntegralNumber() && value.canConvertToLong() ? "INT64" : "BIGNUMERIC";
    }
    if (value.isTextual()) {
      return TIMESTAMP.matcher(value.asText()).matches() ? "TIMESTAMP" : "STRING";
    }
    return value.isBoolean() ? "BOOL" : value.isNull() ? "" : "JSON";
  }
}
