package dev.freshet.replicate.postgres;

import static java.util.stream.Collectors.joining;

import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.SourceTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// The publication that a stream reads. It keeps its own up to date, and only checks another's.
record Publication(Connection connection, String name, boolean isOwn) {
  private static final String PUBLISHED =
      "SELECT schemaname || '.' || tablename FROM pg_publication_tables WHERE pubname = ?";

  List<String> lacks() throws SQLException {
    if (isOwn) {
      String allowed = "SELECT has_database_privilege(current_database(), 'CREATE')::int";
      return exists() || Jdbc.value(connection, allowed).equals("1")
          ? List.of()
          : List.of(
              "The user may not create a publication. Grant CREATE on the database, or name one"
                  + " with --publication");
    }
    if (!name.matches("[a-z_][a-z0-9_]*")) {
      return List.of(
          "The publication's name can have only lower-case letters, digits and underscores");
    }
    String complete =
        "SELECT (pubinsert AND pubupdate AND pubdelete AND pubtruncate)::int FROM pg_publication"
            + " WHERE pubname = ?";
    return switch (Jdbc.value(connection, complete, name)) {
      case "1" -> List.of();
      case "0" ->
          List.of(
              "The publication leaves some changes out. Run ALTER PUBLICATION %s SET (publish = 'insert, update, delete, truncate')"
                  .formatted(name));
      default ->
          List.of(
              "There is no publication %s. Run CREATE PUBLICATION %s FOR TABLE ..."
                  .formatted(name, name));
    };
  }

  List<String> lacks(SourceTable table) throws SQLException {
    String known = table.qualifiedName();
    if (isOwn) {
      String owns = "SELECT pg_has_role(relowner, 'USAGE')::int FROM pg_class WHERE oid = ?::oid";
      return Jdbc.value(connection, owns, table.identity()).equals("0")
          ? List.of(
              "Only its owner can publish %s. Have a publication made, and name it with --publication"
                  .formatted(known))
          : List.of();
    }
    // As JSON, since the columns on filters came with version 15.
    String filtered =
        """
        SELECT EXISTS (SELECT FROM pg_publication_rel r JOIN pg_publication p ON p.oid = r.prpubid
          WHERE p.pubname = t.pubname AND r.prrelid = ?::oid
            AND coalesce(to_json(r)->>'prqual', to_json(r)->>'prattrs') IS NOT NULL)::int
        FROM pg_publication_tables t WHERE pubname = ? AND schemaname = ? AND tablename = ?\
        """;
    return switch (Jdbc.value(
        connection, filtered, table.identity(), name, table.schema(), table.name())) {
      case "0" -> List.of();
      case "1" ->
          List.of(
              "The publication filters the rows or columns of %s, which is not implemented"
                  .formatted(known));
      default ->
          List.of(
              "The publication lacks %s. Run ALTER PUBLICATION %s ADD TABLE %s%s, or leave it out with --tables"
                  .formatted(
                      known,
                      name,
                      Postgres.quote(table),
                      table.partitions().isEmpty()
                          ? ""
                          : ", and SET (publish_via_partition_root = true)"));
    };
  }

  void cover(List<SourceTable> tables) throws SQLException {
    if (!isOwn) {
      return;
    }
    if (!exists()) {
      Jdbc.run(
          connection, "CREATE PUBLICATION " + name + " WITH (publish_via_partition_root = true)");
    }
    Set<String> published =
        Jdbc.rows(connection, PUBLISHED, name).stream()
            .map(List::getFirst)
            .collect(Collectors.toSet());
    if (!tables.isEmpty()
        && !published.equals(
            tables.stream().map(SourceTable::qualifiedName).collect(Collectors.toSet()))) {
      Jdbc.run(
          connection,
          "ALTER PUBLICATION "
              + name
              + " SET TABLE "
              + tables.stream().map(Postgres::only).collect(joining(", ")));
    }
  }

  private boolean exists() throws SQLException {
    return !Jdbc.value(connection, "SELECT 1 FROM pg_publication WHERE pubname = ?", name)
        .isEmpty();
  }
}
