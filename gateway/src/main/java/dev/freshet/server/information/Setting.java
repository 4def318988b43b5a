package dev.freshet.server.information;

import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One option of a dataset, table or view, with its type and value as SQL.
record Setting(String name, String type, String value) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /// The options that are set, by name.
  static List<Setting> of(Metadata metadata) {
    List<Setting> all = new ArrayList<>();
    addText(all, "description", metadata.description());
    addText(all, "friendly_name", metadata.friendlyName());
    addText(all, "location", metadata.location());
    if (!metadata.labels().isEmpty()) {
      all.add(new Setting("labels", "ARRAY<STRUCT<STRING, STRING>>", labels(metadata.labels())));
    }
    String staleness = metadata.maxStaleness();
    if (staleness != null) {
      String value = "INTERVAL " + SqlText.string(staleness) + " YEAR TO SECOND";
      all.add(new Setting("max_staleness", "INTERVAL", value));
    }
    metadata.options().forEach((option, value) -> all.add(of(option, value)));
    all.sort(Comparator.comparing(Setting::name));
    return all;
  }

  private static Setting of(Option option, long value) {
    return switch (option) {
      case EXPIRATION_MILLIS ->
          new Setting(
              "expiration_timestamp",
              "TIMESTAMP",
              "TIMESTAMP " + SqlText.string(TIME.format(Instant.ofEpochMilli(value))));
      case PARTITION_EXPIRATION_MILLIS -> days("partition_expiration_days", value);
      case DEFAULT_PARTITION_EXPIRATION_MILLIS -> days("default_partition_expiration_days", value);
      case DEFAULT_TABLE_EXPIRATION_MILLIS -> days("default_table_expiration_days", value);
      case REQUIRE_PARTITION_FILTER ->
          new Setting("require_partition_filter", "BOOL", Boolean.toString(value != 0));
      case MAX_TIME_TRAVEL_HOURS ->
          new Setting("max_time_travel_hours", "INT64", Long.toString(value));
      case DEFAULT_ROUNDING_MODE ->
          new Setting(
              "default_rounding_mode",
              "STRING",
              SqlText.string(ColumnRounding.values()[(int) value].name()));
      case ENABLE_REFRESH, ALLOW_NON_INCREMENTAL_DEFINITION ->
          new Setting(option.name().toLowerCase(Locale.ROOT), "BOOL", Boolean.toString(value != 0));
      case REFRESH_INTERVAL_MILLIS ->
          new Setting("refresh_interval_minutes", "FLOAT64", Double.toString(value / 60_000.0));
      case RETENTION_SECONDS -> new Setting("retention_seconds", "INT64", Long.toString(value));
    };
  }

  private static Setting days(String name, long millis) {
    double days = (double) millis / (double) Duration.ofDays(1).toMillis();
    return new Setting(name, "FLOAT64", Double.toString(days));
  }

  private static void addText(List<Setting> all, String name, @Nullable String text) {
    if (text != null) {
      all.add(new Setting(name, "STRING", SqlText.string(text)));
    }
  }

  private static String labels(Map<String, String> labels) {
    return new TreeMap<>(labels)
        .entrySet().stream()
            .map(it -> SqlText.string(it.getKey()) + ", " + SqlText.string(it.getValue()))
            .collect(Collectors.joining("), STRUCT(", "[STRUCT(", ")]"));
  }
}
