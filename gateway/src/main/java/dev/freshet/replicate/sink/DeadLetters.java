package dev.freshet.replicate.sink;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The table of changes that could not be applied. It exists once there has been one.
public final class DeadLetters {
  static final String TABLE = "_dead_letters";

  private static final int PAGE_ROWS = 1000;

  /// One that waits. `event` is a row as the bulk endpoint takes it.
  record Letter(long id, String table, String key, String event, String cause) {}

  private final Warehouse warehouse;
  private final String stream;

  DeadLetters(Warehouse warehouse, String stream) {
    this.warehouse = warehouse;
    this.stream = stream;
  }

  void createTable() {
    if (!exists()) {
      warehouse.query(
          """
          CREATE TABLE IF NOT EXISTS _dead_letters (stream STRING, id INT64, time TIMESTAMP,
            table_name STRING, row_key STRING, cause STRING, event STRING,
            PRIMARY KEY (stream, id) NOT ENFORCED)\
          """);
    }
  }

  byte[] row(long id, Change change) {
    ObjectNode event = change.json();
    if (!change.table().key().isEmpty() && !event.has(Change.TYPE)) {
      // A row of a backfill: when it is replayed, any change since then must win.
      event.put(Change.TYPE, "UPSERT").put(Change.SEQUENCE, "0");
    }
    String key =
        change.key().isEmpty()
            ? change.table().key().stream()
                .map(name -> event.path(name).asText())
                .collect(joining("\0"))
            : change.key();
    return Json.bytes(
        keyOf(id)
            .put("time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("table_name", Scratch.tableFor(change.table().name()))
            .put("row_key", key)
            .put("cause", change.problem())
            .put("event", event.toString()));
  }

  byte[] removal(long id) {
    return Json.bytes(keyOf(id).put(Change.TYPE, "DELETE"));
  }

  long count() {
    return exists() ? select("COUNT(*)", "").getFirst().get(0).asLong() : 0;
  }

  List<Long> idsOf(String table) {
    return select("id", ofTable(table)).stream().map(row -> row.get(0).asLong()).toList();
  }

  /// The events that wait for one row, the newest first.
  List<String> eventsOf(String table, String key) {
    String filter = ofTable(table) + " AND row_key = " + Sql.string(key);
    return !exists()
        ? List.of()
        : select("event", filter + " ORDER BY id DESC LIMIT " + PAGE_ROWS).stream()
            .map(row -> row.get(0).asText())
            .toList();
  }

  /// The first letters with ids between two others: as many as surely fit in a commit.
  List<Letter> page(long after, long before) {
    String range = " AND id > %d AND id < %d ORDER BY id LIMIT %d";
    long bytes = 0;
    int count = 0;
    for (JsonNode size : select("BYTE_LENGTH(event)", range.formatted(after, before, PAGE_ROWS))) {
      bytes += size.get(0).asLong();
      if (count > 0 && bytes > Change.MAX_BYTES / 4) {
        break;
      }
      count++;
    }
    return select("id, table_name, row_key, event, cause", range.formatted(after, before, count))
        .stream()
        .map(
            row ->
                new Letter(
                    row.get(0).asLong(),
                    row.get(1).asText(),
                    row.get(2).asText(),
                    row.get(3).asText(),
                    row.get(4).asText()))
        .toList();
  }

  /// Discards a table's letters, or with null all of the stream's.
  void discard(@Nullable String table) {
    if (exists()) {
      warehouse.query("DELETE" + ofStream() + (table == null ? "" : ofTable(table)));
    }
  }

  private boolean exists() {
    return warehouse.table(TABLE).isPresent();
  }

  private List<JsonNode> select(String columns, String rest) {
    return warehouse.query("SELECT " + columns + ofStream() + rest);
  }

  private String ofStream() {
    return " FROM " + TABLE + " WHERE stream = " + Sql.string(stream);
  }

  private static String ofTable(String table) {
    return " AND table_name = " + Sql.string(table);
  }

  private ObjectNode keyOf(long id) {
    return Json.object().put("stream", stream).put("id", id);
  }
}
