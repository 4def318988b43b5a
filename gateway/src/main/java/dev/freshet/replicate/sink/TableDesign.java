package dev.freshet.replicate.sink;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a source's table needs of its copy, and the statements that bring that about.
///
/// @param columns each one's type, by name, in order
/// @param isLog whether it keeps every change, and so needs a column that says which
public record TableDesign(Map<String, String> columns, List<String> key, boolean isLog) {
  private static final List<String> NUMBERS = List.of("INT64", "NUMERIC", "BIGNUMERIC", "FLOAT64");

  public void create(Warehouse warehouse, String table, @Nullable String partitionBy) {
    List<String> parts = new ArrayList<>();
    columns.forEach((name, type) -> parts.add(Sql.name(name) + " " + type));
    if (isLog) {
      parts.add(Origin.COLUMN + " " + Origin.TYPE);
    }
    if (!key.isEmpty()) {
      parts.add(primaryKey());
    }
    warehouse.query(
        "CREATE TABLE %s (%s)%s"
            .formatted(
                Sql.name(table),
                String.join(", ", parts),
                partitionBy == null ? "" : " PARTITION BY " + partitionBy));
  }

  /// Alters a table to fit. Its own layout and columns stay, and so do types that a user chose.
  ///
  /// @param before the columns that the stream needed until now
  public void fit(Warehouse warehouse, TargetTable table, Map<String, String> before) {
    List<String> actions = new ArrayList<>();
    boolean rekeys =
        !table.hasKey(key) || key.stream().anyMatch(name -> changesType(table, name, before));
    if (rekeys) {
      actions.add("DROP PRIMARY KEY IF EXISTS");
    }
    for (String name : before.keySet()) {
      boolean stays = columns.keySet().stream().anyMatch(name::equalsIgnoreCase);
      if (!stays && !isLog && table.column(name) != null) {
        actions.add("DROP COLUMN " + Sql.name(name));
      }
    }
    columns.forEach(
        (name, type) -> {
          String addition = "ADD COLUMN " + Sql.name(name) + " " + type;
          if (table.column(name) == null) {
            actions.add(addition);
          } else if (changesType(table, name, before)) {
            if (table.rows() > 0 || widens(requireNonNull(before.get(name)), type)) {
              actions.add("ALTER COLUMN " + Sql.name(name) + " SET DATA TYPE " + type);
            } else {
              actions.add("DROP COLUMN " + Sql.name(name));
              actions.add(addition);
            }
          }
        });
    if (isLog && table.column(Origin.COLUMN) == null) {
      actions.add("ADD COLUMN " + Origin.COLUMN + " " + Origin.TYPE);
    }
    if (rekeys && !key.isEmpty()) {
      actions.add("ADD " + primaryKey());
    }
    if (!actions.isEmpty()) {
      warehouse.query("ALTER TABLE " + Sql.name(table.name()) + " " + String.join(", ", actions));
    }
  }

  public static boolean widens(String from, String to) {
    return NUMBERS.contains(from) && NUMBERS.indexOf(to) > NUMBERS.indexOf(from);
  }

  private boolean changesType(TargetTable table, String name, Map<String, String> before) {
    TargetTable.Column column = table.column(name);
    return column != null
        && column.type().equals(before.get(name))
        && !column.type().equals(columns.get(name));
  }

  private String primaryKey() {
    return "PRIMARY KEY (" + Sql.names(key) + ") NOT ENFORCED";
  }
}
