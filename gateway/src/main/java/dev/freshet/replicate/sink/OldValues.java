package dev.freshet.replicate.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Finds the values that an UPSERT left out as unchanged, where the server cannot: the row's key
/// has changed, or its last version is a dead letter.
public final class OldValues {
  private final Warehouse warehouse;
  private final DeadLetters letters;

  OldValues(Warehouse warehouse, DeadLetters letters) {
    this.warehouse = warehouse;
    this.letters = letters;
  }

  /// The change with all its values, if they can be found.
  ///
  /// @param old any change that has the row's old key
  /// @param earlier the changes before it that are not yet committed
  public Optional<Change> complete(Change change, Change old, List<Change> earlier) {
    ObjectNode row = change.json();
    Set<String> wanted = new LinkedHashSet<>();
    row.path(Change.UNCHANGED).forEach(name -> wanted.add(name.asText()));
    if (wanted.isEmpty()) {
      return Optional.of(change);
    }
    String table = change.table().name();
    for (Change before : earlier.reversed()) {
      if (!wanted.isEmpty()
          && before.key().equals(old.key())
          && before.table().name().equals(table)) {
        take(before.json(), wanted, row);
      }
    }
    if (!wanted.isEmpty()) {
      take(stored(old, List.copyOf(wanted)), wanted, row);
    }
    if (!wanted.isEmpty()) {
      for (String event : letters.eventsOf(table, old.key())) {
        take(Json.read(event, ObjectNode.class), wanted, row);
      }
    }
    row.remove(Change.UNCHANGED);
    return wanted.isEmpty()
        ? Optional.of(Change.of(change.table(), row, change.key()))
        : Optional.empty();
  }

  private static void take(ObjectNode from, Set<String> wanted, ObjectNode row) {
    wanted.stream().filter(from::has).forEach(name -> row.set(name, from.get(name)));
    wanted.removeIf(from::has);
  }

  private ObjectNode stored(Change old, List<String> columns) {
    TargetTable table = old.table();
    ObjectNode key = old.json();
    String filter =
        table.key().stream()
            .map(name -> Sql.name(name) + " = " + literal(table, name, key.path(name).asText()))
            .collect(joining(" AND "));
    List<JsonNode> rows =
        warehouse.query(
            "SELECT %s FROM %s WHERE %s LIMIT 2"
                .formatted(Sql.names(columns), Sql.name(table.name()), filter));
    ObjectNode found = Json.object();
    for (int i = 0; rows.size() == 1 && i < columns.size(); i++) {
      found.set(columns.get(i), rows.getFirst().get(i));
    }
    return found;
  }

  private static String literal(TargetTable table, String column, String text) {
    String type = requireNonNull(table.column(column)).type();
    return type.equals("BYTES")
        ? "FROM_BASE64(" + Sql.string(text) + ")"
        : "SAFE_CAST(" + Sql.string(text) + " AS " + type + ")";
  }
}
