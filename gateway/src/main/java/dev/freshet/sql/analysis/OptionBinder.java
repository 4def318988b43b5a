package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.table.Option.ALLOW_NON_INCREMENTAL_DEFINITION;
import static dev.freshet.storage.table.Option.DEFAULT_PARTITION_EXPIRATION_MILLIS;
import static dev.freshet.storage.table.Option.DEFAULT_TABLE_EXPIRATION_MILLIS;
import static dev.freshet.storage.table.Option.ENABLE_REFRESH;
import static dev.freshet.storage.table.Option.EXPIRATION_MILLIS;
import static dev.freshet.storage.table.Option.MAX_TIME_TRAVEL_HOURS;
import static dev.freshet.storage.table.Option.PARTITION_EXPIRATION_MILLIS;
import static dev.freshet.storage.table.Option.REFRESH_INTERVAL_MILLIS;
import static dev.freshet.storage.table.Option.REQUIRE_PARTITION_FILTER;
import static dev.freshet.storage.table.Option.RETENTION_SECONDS;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.sql.syntax.Option;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.BoolLiteral;
import dev.freshet.sql.syntax.SqlExpression.NullLiteral;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Binds OPTIONS lists. An option that Freshet would ignore is refused, unless it is set to NULL or
/// FALSE, which asks for nothing.
record OptionBinder(Analysis analysis) {
  private static final Set<String> UNBUILT =
      Set.of(
          "data_governance_type",
          "data_policies",
          "default_collation",
          "default_kms_key_name",
          "enable_change_history",
          "enable_fine_grained_mutations",
          "failover_reservation",
          "file_format",
          "is_case_insensitive",
          "is_primary",
          "kms_key_name",
          "primary_replica",
          "privacy_policy",
          "storage_billing_model",
          "storage_uri",
          "table_format",
          "tags");

  private static final Type LABELS = new ArrayType(StructType.anonymous(List.of(STRING, STRING)));

  private static final Set<String> OF_COLUMN = Set.of("description", "rounding_mode");
  private static final Set<String> OF_VIEW =
      Set.of("description", "friendly_name", "labels", "expiration_timestamp");
  private static final Set<String> OF_MATERIALIZED_VIEW =
      Set.of(
          "description",
          "friendly_name",
          "labels",
          "expiration_timestamp",
          "allow_non_incremental_definition",
          "enable_refresh",
          "max_staleness",
          "refresh_interval_minutes");
  private static final Set<String> OF_TABLE =
      Set.of(
          "description",
          "friendly_name",
          "labels",
          "expiration_timestamp",
          "default_rounding_mode",
          "max_staleness",
          "partition_expiration_days",
          "require_partition_filter");
  private static final Set<String> OF_DATASET =
      Set.of(
          "description",
          "friendly_name",
          "labels",
          "default_rounding_mode",
          "location",
          "default_partition_expiration_days",
          "default_table_expiration_days",
          "max_time_travel_hours",
          "retention_seconds");

  Metadata dataset(Metadata old, List<Option> options) {
    return apply(old, options, OF_DATASET);
  }

  Metadata table(Metadata old, List<Option> options) {
    return apply(old, options, OF_TABLE);
  }

  Metadata view(Metadata old, List<Option> options, boolean materialized) {
    return apply(old, options, materialized ? OF_MATERIALIZED_VIEW : OF_VIEW);
  }

  Metadata routine(List<Option> options) {
    return apply(Metadata.NONE, options, Set.of("description", "strict_mode"));
  }

  Field column(Field old, List<Option> options) {
    Metadata before =
        ColumnRounding.withDefault(
            Metadata.NONE.withDescription(old.description()), old.rounding());
    Metadata after = apply(before, options, OF_COLUMN);
    return new Field(
            old.name(),
            old.type(),
            old.required(),
            old.precision(),
            old.scale(),
            old.fields(),
            after.description())
        .withDefault(old.defaultValue())
        .withRounding(ColumnRounding.defaultOf(after));
  }

  /// An option that is not listed keeps its value, and NULL removes it.
  private Metadata apply(Metadata old, List<Option> options, Set<String> allowed) {
    Set<String> seen = new HashSet<>();
    Metadata metadata = old;
    for (Option option : options) {
      String name = option.name().text().toLowerCase(Locale.ROOT);
      Position position = option.name().position();
      if (!seen.add(name)) {
        throw invalidQuery("Duplicate option specified for '" + name + "'").at(position);
      }
      if (allowed.contains(name)) {
        metadata =
            set(
                metadata,
                name,
                type ->
                    ExpressionBinder.constant(
                        analysis, option.value(), type, "The option " + name));
      } else if (!UNBUILT.contains(name)) {
        throw invalidQuery("Unknown option: " + name + Spelling.suggestion(name, allowed.stream()))
            .at(position);
      } else if (!isOff(option.value())) {
        throw notImplemented("the option " + name).at(position);
      }
    }
    return metadata;
  }

  private static Metadata set(Metadata old, String name, Function<Type, @Nullable Object> value) {
    return switch (name) {
      case "description" -> old.withDescription((String) value.apply(STRING));
      case "friendly_name" -> old.withFriendlyName((String) value.apply(STRING));
      case "location" -> old.withLocation((String) value.apply(STRING));
      case "labels" -> old.withLabels(labels(value.apply(LABELS)));
      case "rounding_mode", "default_rounding_mode" ->
          ColumnRounding.withDefault(old, ColumnRounding.named((String) value.apply(STRING)));
      case "max_staleness" -> old.withMaxStaleness(staleness(value.apply(ScalarType.INTERVAL)));
      case "expiration_timestamp" ->
          old.with(
              EXPIRATION_MILLIS,
              value.apply(ScalarType.TIMESTAMP) instanceof Instant time
                  ? time.toEpochMilli()
                  : null);
      case "require_partition_filter" ->
          old.with(
              REQUIRE_PARTITION_FILTER,
              Objects.equals(value.apply(ScalarType.BOOL), true) ? 1L : null);
      case "partition_expiration_days" -> old.with(PARTITION_EXPIRATION_MILLIS, days(value));
      case "default_partition_expiration_days" ->
          old.with(DEFAULT_PARTITION_EXPIRATION_MILLIS, days(value));
      case "default_table_expiration_days" ->
          old.with(DEFAULT_TABLE_EXPIRATION_MILLIS, days(value));
      case "max_time_travel_hours" ->
          old.with(MAX_TIME_TRAVEL_HOURS, (Long) value.apply(ScalarType.INT64));
      case "retention_seconds" -> old.with(RETENTION_SECONDS, (Long) value.apply(ScalarType.INT64));
      case "enable_refresh" -> old.with(ENABLE_REFRESH, flag(value));
      case "allow_non_incremental_definition" ->
          old.with(ALLOW_NON_INCREMENTAL_DEFINITION, flag(value));
      case "refresh_interval_minutes" ->
          old.with(
              REFRESH_INTERVAL_MILLIS,
              value.apply(ScalarType.FLOAT64) instanceof Double minutes
                  ? Math.round(minutes * Duration.ofMinutes(1).toMillis())
                  : null);
      case "strict_mode" -> old; // A procedure's names are always looked up as it runs.
      default -> throw new AssertionError(name);
    };
  }

  private static @Nullable Long flag(Function<Type, @Nullable Object> value) {
    return value.apply(ScalarType.BOOL) instanceof Boolean on ? Long.valueOf(on ? 1 : 0) : null;
  }

  /// In milliseconds. The catalog checks the range.
  private static @Nullable Long days(Function<Type, @Nullable Object> value) {
    return value.apply(ScalarType.FLOAT64) instanceof Double days
        ? Math.round(days * Duration.ofDays(1).toMillis())
        : null;
  }

  private static @Nullable String staleness(@Nullable Object value) {
    if (value instanceof Interval interval && interval.totalMicros() < 0) {
      throw invalidQuery("max_staleness cannot be negative");
    }
    return value == null ? null : value.toString();
  }

  private static Map<String, String> labels(@Nullable Object pairs) {
    Map<String, String> labels = new HashMap<>();
    if (pairs instanceof List<?> list) {
      for (Object label : list) {
        if (!(label instanceof List<?> pair
            && pair.getFirst() instanceof String key
            && pair.getLast() instanceof String value)) {
          throw invalidQuery("A label's key and value cannot be NULL");
        }
        if (labels.put(key, value) != null) {
          throw invalidQuery("Duplicate label key: " + key);
        }
      }
    }
    return labels;
  }

  private static boolean isOff(SqlExpression value) {
    return value instanceof NullLiteral || (value instanceof BoolLiteral bool && !bool.value());
  }
}
