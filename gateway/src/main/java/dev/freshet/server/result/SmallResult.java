package dev.freshet.server.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonValues;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A result that is held whole in memory.
record SmallResult(List<Field> fields, Batch rows) {
  private static final int BYTES_PER_FIELD = 256;

  /// The stored form, with the rows as the streaming protocol writes them.
  record Stored(List<Field> fields, String json) {
    SmallResult decode() {
      List<Type> types = fields.stream().map(Field::type).toList();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      for (JsonNode row : Json.parse(json.getBytes(UTF_8)).path("rows")) {
        List<@Nullable Object> values = new ArrayList<>();
        types.forEach(
            type -> values.add(JsonValues.read(type, row.path(values.size()), ZoneOffset.UTC)));
        rows.add(values);
      }
      return new SmallResult(fields, Batch.of(types, rows));
    }
  }

  Stored encode() {
    byte[] json =
        Json.bytes(
            out -> {
              out.writeStartObject();
              out.writeArrayFieldStart("rows");
              JsonValues.STREAM.writeRows(out, rows);
              out.writeEndArray();
              out.writeEndObject();
            });
    return new Stored(fields, new String(json, UTF_8));
  }

  int bytes() {
    return Math.toIntExact(rows.retainedBytes() + (long) BYTES_PER_FIELD * fields.size());
  }
}
