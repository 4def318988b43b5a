package dev.freshet.replicate.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.Sql;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One of Datastream's events.
///
/// @param types the types that its file declares, by column; none in JSON
record Event(ObjectNode json, Map<String, String> types) {
  private static final Pattern LSN = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");
  private static final Pattern NUMBERED = Pattern.compile("(?:.*\\.)?(\\d{0,18})");
  private static final int MAX_SECTIONS = 4;

  /// Of two events with the same sort keys, the one that is later here wins.
  private static final List<String> TYPES =
      List.of("UPDATE-DELETE", "INSERT", "UPDATE-INSERT", "UPDATE", "DELETE");

  /// Why it is no event that can be applied, if so.
  @Nullable String fault() {
    if (!json.path("payload").isObject() || !json.path("uuid").isTextual() || table().isEmpty()) {
      return "An event needs a uuid, a payload and its table's name";
    }
    if (!TYPES.contains(changeType())) {
      return "The change type " + changeType() + " is not implemented";
    }
    return sequence() == null
        ? "The event's sort_keys are missing, or of a form that is not implemented"
        : null;
  }

  String table() {
    return json.at("/source_metadata/table").asText(json.path("object").asText());
  }

  /// Its name in the dataset, and then the other names that it goes by.
  List<String> names() {
    JsonNode source = json.path("source_metadata");
    String schema = source.path("schema").asText("");
    String prefix = schema.isEmpty() || schema.equals("public") ? "" : schema + "_";
    return List.of(
        Sql.nameFor(prefix + table()),
        (schema.isEmpty() ? source.path("database").asText() : schema) + "." + table());
  }

  List<String> key() {
    return json.at("/source_metadata/primary_keys").valueStream().map(JsonNode::asText).toList();
  }

  JsonNode payload() {
    return json.path("payload");
  }

  Origin origin() {
    return new Origin(json.path("uuid").asText(), millis(), changeType(), sequence());
  }

  private String changeType() {
    String type = json.at("/source_metadata/change_type").asText("");
    boolean deleted = json.at("/source_metadata/is_deleted").asBoolean();
    return deleted && !type.endsWith("DELETE") ? "DELETE" : type.isEmpty() ? "INSERT" : type;
  }

  private long millis() {
    JsonNode time = json.path("source_timestamp");
    try {
      String text = time.asText();
      return time.isNumber()
          ? time.asLong()
          : Instant.parse(text.matches(".*T[\\d:.]*") ? text + "Z" : text).toEpochMilli();
    } catch (DateTimeException _) {
      return json.at("/sort_keys/0").asLong();
    }
  }

  /// The sort keys as numbers: a log's position, or the number of its file, must not sort as text.
  private @Nullable String sequence() {
    List<String> sections = new ArrayList<>();
    for (JsonNode key : json.path("sort_keys")) {
      Matcher lsn = LSN.matcher(key.asText(""));
      Matcher numbered = NUMBERED.matcher(key.asText(""));
      if (lsn.matches()) {
        sections.add(
            Long.toHexString(
                Long.parseLong(lsn.group(1), 16) << 32 | Long.parseLong(lsn.group(2), 16)));
      } else if (numbered.matches() && !key.isFloatingPointNumber()) {
        sections.add(Long.toHexString(Long.parseLong("0" + numbered.group(1))));
      } else {
        return null;
      }
    }
    if (sections.isEmpty() || sections.size() > MAX_SECTIONS) {
      return null;
    }
    if (sections.size() < MAX_SECTIONS) {
      sections.addAll(Collections.nCopies(MAX_SECTIONS - 1 - sections.size(), "0"));
      boolean isBackfill = json.path("read_method").asText().contains("backfill");
      sections.add(Integer.toString(isBackfill ? 0 : 1 + TYPES.indexOf(changeType())));
    }
    return String.join("/", sections);
  }
}
