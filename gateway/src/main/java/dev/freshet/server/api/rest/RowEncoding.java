package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.JsonValues;
import dev.freshet.storage.vector.Batch;
import java.util.List;
import java.util.Map;

/// Writes a page of rows as a request's `formatOptions` ask.
record RowEncoding(JsonValues values) {
  static RowEncoding of(JsonFields options) {
    JsonFields format = options.object("formatOptions");
    boolean micros = format.flag("useInt64Timestamp", false);
    String name = format.text("timestampOutputFormat", "TIMESTAMP_OUTPUT_FORMAT_UNSPECIFIED");
    format.refuseUnbuilt();
    return new RowEncoding(
        switch (name) {
          case "TIMESTAMP_OUTPUT_FORMAT_UNSPECIFIED" ->
              micros ? JsonValues.REST_MICROS : JsonValues.REST_SECONDS;
          case "FLOAT64" -> JsonValues.REST_SECONDS;
          case "INT64" -> JsonValues.REST_MICROS;
          case "ISO8601_STRING" -> JsonValues.REST_ISO;
          default ->
              throw format.invalid("timestampOutputFormat", "FLOAT64, INT64 or ISO8601_STRING");
        });
  }

  /// The fields of `json`, and then `rows` if there are any.
  Reply reply(ObjectNode json, List<Batch> rows) {
    return Reply.json(
        out -> {
          out.writeStartObject();
          for (Map.Entry<String, JsonNode> field : json.properties()) {
            out.writeObjectField(field.getKey(), field.getValue());
          }
          if (!rows.isEmpty()) {
            out.writeArrayFieldStart("rows");
            for (Batch batch : rows) {
              values.writeRows(out, batch);
            }
            out.writeEndArray();
          }
          out.writeEndObject();
        });
  }
}
