package dev.freshet.server.resource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Times;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The fields that datasets, tables and views have in common.
final class Notes {
  private static final String DEFAULT_LOCATION = "US";

  private Notes() {}

  static Metadata read(JsonFields json) {
    // Output only, which a client may send back.
    json.accept("kind", "id", "etag", "selfLink", "creationTime", "lastModifiedTime", "type");
    Metadata metadata =
        new Metadata(
            json.text("description"), json.text("friendlyName"), null, json.texts("labels"));
    return ColumnRounding.withDefault(
        metadata, ColumnRounding.named(json.text("defaultRoundingMode")));
  }

  /// Writes those that a list shows too.
  static void putBrief(ObjectNode json, Metadata metadata) {
    putText(json, "friendlyName", metadata.friendlyName());
    if (!metadata.labels().isEmpty()) {
      new TreeMap<>(metadata.labels()).forEach(json.putObject("labels")::put);
    }
  }

  /// Completes a definition. Its etag leaves out when the rows changed, so that a table which is
  /// being written can still be read, changed and sent back.
  static ObjectNode finish(ObjectNode json, Metadata metadata, Times times) {
    putText(json, "description", metadata.description());
    putText(
        json, "defaultRoundingMode", Objects.toString(ColumnRounding.defaultOf(metadata), null));
    json.put("creationTime", Long.toString(times.createdMillis()));
    return json.put("etag", Json.etag(json))
        .put("lastModifiedTime", Long.toString(times.modifiedMillis()));
  }

  static String location(Metadata dataset) {
    return requireNonNullElse(dataset.location(), DEFAULT_LOCATION);
  }

  static void putText(ObjectNode json, String name, @Nullable String text) {
    if (text != null) {
      json.put(name, text);
    }
  }

  static void putOption(ObjectNode json, String name, Metadata metadata, Option option) {
    metadata.option(option).ifPresent(value -> json.put(name, value.toString()));
  }

  /// A number of milliseconds or hours. Zero, like none, clears its option.
  static @Nullable Long option(JsonFields json, String name) {
    long value = json.count(name, 0);
    return value == 0 ? null : value;
  }

  static ObjectNode extra(Metadata metadata) {
    String extra = metadata.extra();
    return extra == null ? Json.object() : Json.parse(extra.getBytes(UTF_8));
  }

  static Metadata withExtra(Metadata metadata, ObjectNode extra) {
    return metadata.withExtra(extra.isEmpty() ? null : extra.toString());
  }
}
