package dev.freshet.replicate.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Where a row came from, for `datastream_metadata`.
///
/// @param uuid null to have one made
/// @param changeType in Datastream's words, such as `UPDATE-INSERT`
/// @param sequence null for a row of a backfill, which any change replaces
public record Origin(
    @Nullable String uuid, long sourceMillis, String changeType, @Nullable String sequence) {
  public static final String COLUMN = "datastream_metadata";

  static final String TYPE =
      "STRUCT<uuid STRING, source_timestamp INT64, change_sequence_number STRING,"
          + " change_type STRING>";

  public boolean deletes() {
    return changeType.endsWith("DELETE");
  }

  /// Writes those of the fields that the table's column has.
  void write(JsonGenerator json, List<String> parts) throws IOException {
    json.writeObjectFieldStart(COLUMN);
    for (String part : parts) {
      switch (part) {
        case "uuid" ->
            json.writeStringField(part, uuid == null ? UUID.randomUUID().toString() : uuid);
        case "source_timestamp" -> json.writeNumberField(part, sourceMillis);
        case "change_sequence_number" -> json.writeStringField(part, sequence);
        case "change_type" -> json.writeStringField(part, changeType);
        case "is_deleted" -> json.writeBooleanField(part, deletes());
        default -> {}
      }
    }
    json.writeEndObject();
  }
}
