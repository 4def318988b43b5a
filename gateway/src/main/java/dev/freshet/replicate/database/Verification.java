package dev.freshet.replicate.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.Scratch;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/// Compares copies with their sources, value for value. It reads a snapshot into scratch tables;
/// once the stream stands at that snapshot's position, a query finds the rows that differ.
final class Verification {
  private record Aside(Selected table, String scratch, long refused) {}

  private final Sender sender;
  private final List<Aside> asides = new ArrayList<>();
  private final long position;

  Verification(Database database, Sender sender, List<Selected> tables) throws SQLException {
    this.sender = sender;
    try (Snapshot snapshot = database.snapshot(tables.stream().map(Selected::source).toList())) {
      position = snapshot.position();
      Backfill backfill = new Backfill(database, snapshot, sender);
      for (Selected table : tables) {
        if (table.keepsHistory()) {
          sender.log(table.target() + " is not compared: it keeps every change");
          continue;
        }
        String scratch = Scratch.createLike(sender, table.target());
        sender
            .warehouse()
            .query(
                "ALTER TABLE "
                    + Sql.name(scratch)
                    + " SET OPTIONS (require_partition_filter = FALSE)");
        asides.add(
            new Aside(
                table,
                scratch,
                backfill.copyAside(table, sender.warehouse().existingTable(scratch))));
      }
    }
  }

  long position() {
    return position;
  }

  /// Says how each table compares, and gives the names of those that differ.
  List<String> differing() {
    List<String> differing = new ArrayList<>();
    for (Aside aside : asides) {
      String name = aside.table().target();
      JsonNode counts = sender.warehouse().query(comparison(aside)).getFirst();
      long missing = counts.get(0).asLong() + aside.refused();
      long extra = counts.get(1).asLong();
      if (missing + extra == 0) {
        sender.log(name + " equals its source");
      } else {
        differing.add(name);
        sender.log(
            "%s differs: it lacks %d of the source's rows, and has %d that the source does not"
                .formatted(name, missing, extra));
      }
    }
    Scratch.dropAll(sender);
    return differing;
  }

  /// In the copy of a table with no key, a deletion cancels a row like it.
  private static String comparison(Aside aside) {
    Selected table = aside.table();
    String content = "TO_JSON_STRING(STRUCT(" + Sql.names(table.columnNames()) + "))";
    String weight =
        table.isLog() ? "IF(ENDS_WITH(" + Origin.COLUMN + ".change_type, 'DELETE'), 1, -1)" : "-1";
    return """
    SELECT SUM(GREATEST(n, 0)), SUM(GREATEST(-n, 0)) FROM (
      SELECT SUM(weight) AS n FROM (
        SELECT %s AS content, 1 AS weight FROM %s AS _source UNION ALL SELECT %1$s, %s FROM %s AS _copy)
      GROUP BY content)\
    """
        .formatted(content, Sql.name(aside.scratch()), weight, Sql.name(table.target()));
  }
}
