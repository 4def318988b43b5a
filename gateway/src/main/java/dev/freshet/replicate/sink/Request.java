package dev.freshet.replicate.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One body for the bulk endpoint. It commits whole, so only the order within a table matters.
final class Request {
  private static final class Part {
    boolean truncates;
    final List<byte[]> rows = new ArrayList<>();
    final List<Integer> tags = new ArrayList<>();
  }

  private final Map<String, Part> parts = new LinkedHashMap<>();

  /// For each entry of `changes` in the body, the tags of its rows.
  private final List<List<Integer>> entries = new ArrayList<>();

  /// Adds a row. `tag` is what [#tagOf] gives for an error in it.
  void add(String table, byte[] row, int tag) {
    Part part = parts.computeIfAbsent(table, _ -> new Part());
    part.rows.add(row);
    part.tags.add(tag);
  }

  void truncate(String table) {
    Part part = new Part();
    part.truncates = true;
    parts.put(table, part);
  }

  int tagOf(JsonNode rowError) {
    return entries.get(rowError.path("change").asInt()).get(rowError.path("index").asInt());
  }

  byte[] body(@Nullable ObjectNode position) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.writeBytes("{\"changes\":[".getBytes(UTF_8));
    parts.forEach(
        (table, part) -> {
          if (part.truncates) {
            startEntry(body, table, "\"truncate\":true}", List.of());
          }
          if (!part.rows.isEmpty()) {
            startEntry(body, table, "\"rows\":[", part.tags);
            for (int i = 0; i < part.rows.size(); i++) {
              if (i > 0) {
                body.write(',');
              }
              body.writeBytes(part.rows.get(i));
            }
            body.writeBytes("]}".getBytes(UTF_8));
          }
        });
    body.writeBytes((position == null ? "]}" : "],\"position\":" + position + "}").getBytes(UTF_8));
    return body.toByteArray();
  }

  private void startEntry(
      ByteArrayOutputStream body, String table, String rest, List<Integer> tags) {
    String comma = entries.isEmpty() ? "" : ",";
    body.writeBytes((comma + "{\"table\":" + Json.text(table) + "," + rest).getBytes(UTF_8));
    entries.add(tags);
  }
}
