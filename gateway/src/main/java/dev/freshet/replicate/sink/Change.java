package dev.freshet.replicate.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One row for the bulk endpoint.
///
/// @param row JSON; empty for a truncation
/// @param key the same for changes to one row; empty where nothing will look for it
/// @param problem why it cannot be applied, once that is known
public record Change(TargetTable table, byte[] row, String key, @Nullable String problem) {
  /// The most that one commit carries, and so the largest row and the largest whole transaction.
  public static final int MAX_BYTES = 16 << 20;

  static final String TYPE = "_CHANGE_TYPE";
  static final String SEQUENCE = "_CHANGE_SEQUENCE_NUMBER";
  static final String UNCHANGED = "_UNCHANGED_COLUMNS";

  public static Change truncate(TargetTable table) {
    return new Change(table, new byte[0], "", null);
  }

  public static Change of(TargetTable table, ObjectNode row, String key) {
    String problem = null;
    for (Map.Entry<String, JsonNode> field : row.properties()) {
      TargetTable.Column column = table.column(field.getKey());
      problem = problem == null && column != null ? column.rounding(field.getValue()) : problem;
    }
    return new Change(table, Json.bytes(row), key, problem);
  }

  public static Change upsert(TargetTable table, ObjectNode row) {
    return of(table, row.put(TYPE, "UPSERT"), "");
  }

  public Change refused(String cause) {
    return new Change(table, row, key, cause);
  }

  boolean truncates() {
    return row.length == 0;
  }

  ObjectNode json() {
    return Json.read(new String(row, UTF_8), ObjectNode.class);
  }
}
