package dev.freshet.server.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.TableName;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a job's configuration says of the table that it writes.
///
/// @param partition the id after the `$` of a name such as `orders$20260131`
public record DestinationOptions(
    TableName table,
    @Nullable String partition,
    boolean mayCreate,
    WriteDisposition disposition,
    Arrangement arrangement,
    Metadata metadata,
    Set<SchemaUpdate> schemaUpdates) {

  /// What becomes of a table that is there already.
  public enum WriteDisposition {
    WRITE_APPEND,
    WRITE_EMPTY,
    WRITE_TRUNCATE,
    /// Replaces the rows, and keeps the schema.
    WRITE_TRUNCATE_DATA
  }

  /// How a write may change the columns of a table that it keeps.
  public enum SchemaUpdate {
    ALLOW_FIELD_ADDITION,
    ALLOW_FIELD_RELAXATION
  }

  private enum CreateDisposition {
    CREATE_IF_NEEDED,
    CREATE_NEVER
  }

  /// Reads the fields that `configuration.load`, `.query` and `.copy` share.
  ///
  /// @param partitionBy a PARTITION BY expression, in place of BigQuery's options
  public static DestinationOptions parse(
      JsonFields json, String project, WriteDisposition usual, @Nullable String partitionBy) {
    Decorated name = Decorated.parse(json.object("destinationTable"), project);
    var options =
        new DestinationOptions(
            name.table(),
            name.partition(),
            choice(json, "createDisposition", CreateDisposition.CREATE_IF_NEEDED)
                == CreateDisposition.CREATE_IF_NEEDED,
            choice(json, "writeDisposition", usual),
            Arrangement.parse(json, partitionBy),
            metadata(json),
            schemaUpdates(json));
    if (options.redefines() && !options.schemaUpdates.isEmpty()) {
      throw FreshetException.invalid(
          "Schema update options should only be specified with WRITE_APPEND disposition, or with"
              + " WRITE_TRUNCATE disposition on a table partition");
    }
    return options;
  }

  /// Whether the write replaces the table, columns and all.
  boolean redefines() {
    return disposition == WriteDisposition.WRITE_TRUNCATE && partition == null;
  }

  public Decorated name() {
    return new Decorated(table, partition);
  }

  /// `other`, with what these options set.
  Metadata over(Metadata other) {
    Metadata merged = metadata.labels().isEmpty() ? other : other.withLabels(metadata.labels());
    if (metadata.description() != null) {
      merged = merged.withDescription(metadata.description());
    }
    if (metadata.friendlyName() != null) {
      merged = merged.withFriendlyName(metadata.friendlyName());
    }
    for (Map.Entry<Option, Long> option : metadata.options().entrySet()) {
      merged = merged.with(option.getKey(), option.getValue());
    }
    return merged;
  }

  private static Metadata metadata(JsonFields json) {
    JsonFields properties = json.object("destinationTableProperties");
    JsonFields time = json.object("timePartitioning");
    Metadata metadata =
        Metadata.NONE
            .withDescription(properties.text("description"))
            .withFriendlyName(properties.text("friendlyName"))
            .withLabels(properties.texts("labels"))
            .with(Option.EXPIRATION_MILLIS, millis(properties, "expirationTime"))
            .with(
                Option.PARTITION_EXPIRATION_MILLIS,
                time.has("expirationMs") ? time.count("expirationMs", 0) : null)
            .with(
                Option.REQUIRE_PARTITION_FILTER,
                time.flag("requirePartitionFilter", false) ? 1L : null);
    properties.refuseUnbuilt();
    Long ofCopy = millis(json, "destinationExpirationTime");
    return ofCopy == null ? metadata : metadata.with(Option.EXPIRATION_MILLIS, ofCopy);
  }

  private static @Nullable Long millis(JsonFields json, String name) {
    String text = json.text(name);
    try {
      return text == null ? null : Instant.parse(text).toEpochMilli();
    } catch (DateTimeException | ArithmeticException _) {
      throw json.invalid(name, "a time such as 2026-01-31T00:00:00Z");
    }
  }

  private static Set<SchemaUpdate> schemaUpdates(JsonFields json) {
    String name = "schemaUpdateOptions";
    JsonNode list = json.get(name);
    if (!JsonFields.isAbsent(list) && !list.isArray()) {
      throw json.invalid(name, "an array");
    }
    return list.valueStream()
        .map(option -> named(json, name, option.asText(), SchemaUpdate.class))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static <E extends Enum<E>> E choice(JsonFields json, String name, E usual) {
    return named(json, name, json.text(name, usual.name()), usual.getDeclaringClass());
  }

  private static <E extends Enum<E>> E named(
      JsonFields json, String name, String text, Class<E> choices) {
    try {
      return Enum.valueOf(choices, text);
    } catch (IllegalArgumentException _) {
      throw json.invalid(name, "one of " + EnumSet.allOf(choices));
    }
  }
}
