package dev.freshet.replicate.mysql;

import dev.freshet.replicate.sink.Json;
import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.replicate.source.SourceTable;
import dev.freshet.replicate.source.SourceTable.Logged;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/// Describes the tables of some databases. The catalog does not say what an ALTER did to old rows,
/// so a table's identity includes its columns and the time of its definition.
final class MySqlCatalog {
  private MySqlCatalog() {}

  static List<SourceTable> tables(Connection connection, String schema, boolean isMariaDb)
      throws SQLException {
    Set<List<String>> checks =
        new HashSet<>(
            isMariaDb
                ? Jdbc.rows(
                    connection,
                    "SELECT table_name, check_clause FROM information_schema.check_constraints"
                        + " WHERE constraint_schema = ?",
                    schema)
                : List.of());
    Map<String, List<SourceColumn>> columns = new HashMap<>();
    String listing =
        """
        SELECT table_name, column_name, ordinal_position, column_type, character_set_name
        FROM information_schema.columns WHERE table_schema = ? ORDER BY ordinal_position\
        """;
    for (List<String> row : Jdbc.rows(connection, listing, schema)) {
      boolean isJson =
          row.get(3).equals("longtext")
              && checks.contains(
                  List.of(row.get(0), "json_valid(" + MySql.quote(row.get(1)) + ")"));
      MySqlType type = new MySqlType(isJson ? MySqlType.JSON_TEXT : row.get(3), row.get(4));
      columns
          .computeIfAbsent(row.getFirst(), _ -> new ArrayList<>())
          .add(
              new SourceColumn(
                  row.get(1),
                  Integer.parseInt(row.get(2)),
                  type.sourceType(),
                  type.freshetType(),
                  true));
    }
    List<List<String>> keys =
        Jdbc.rows(
            connection,
            """
            SELECT table_name, column_name FROM information_schema.statistics
            WHERE table_schema = ? AND index_name = 'PRIMARY' ORDER BY seq_in_index\
            """,
            schema);
    List<SourceTable> tables = new ArrayList<>();
    String names =
        """
        SELECT table_name, CAST(create_time AS CHAR), engine FROM information_schema.tables
        WHERE table_schema = ? AND table_type = 'BASE TABLE' ORDER BY table_name\
        """;
    for (List<String> row : Jdbc.rows(connection, names, schema)) {
      String name = row.getFirst();
      List<SourceColumn> own = columns.getOrDefault(name, List.of());
      List<String> key =
          keys.stream().filter(it -> it.getFirst().equals(name)).map(List::getLast).toList();
      String identity = row.get(1) + " " + UUID.nameUUIDFromBytes(Json.bytes(own));
      tables.add(
          new SourceTable(schema, name, own, key, identity, row.get(2), List.of(), Logged.ROW));
    }
    return tables;
  }
}
