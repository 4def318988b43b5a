package dev.freshet.storage.catalog;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The limits on options, and how a dataset's defaults reach its tables.
final class Options {
  private static final Duration MAX_RETENTION = Duration.ofDays(7);

  /// Ten thousand years, which no timestamp outlasts, and which overflows no sum.
  private static final long MAX_LIFETIME_MILLIS = Duration.ofDays(3_652_425).toMillis();

  private Options() {}

  static Metadata checked(Metadata metadata) {
    check(metadata, Option.RETENTION_SECONDS, "retention_seconds", 0, MAX_RETENTION.toSeconds());
    check(
        metadata,
        Option.MAX_TIME_TRAVEL_HOURS,
        "max_time_travel_hours",
        1,
        MAX_RETENTION.toHours());
    checkLifetime(metadata, Option.PARTITION_EXPIRATION_MILLIS, "partition");
    checkLifetime(metadata, Option.DEFAULT_PARTITION_EXPIRATION_MILLIS, "default partition");
    checkLifetime(metadata, Option.DEFAULT_TABLE_EXPIRATION_MILLIS, "default table");
    return metadata;
  }

  /// As in BigQuery, a table that takes the default for partitions does not take that for tables.
  static Metadata withDefaults(
      Metadata own, Metadata dataset, @Nullable Partitioning partitioning, long nowMillis) {
    checked(own);
    Optional<Long> partitions = dataset.option(Option.DEFAULT_PARTITION_EXPIRATION_MILLIS);
    if (partitioning instanceof Partitioning.ByTime && partitions.isPresent()) {
      return orElse(own, Option.PARTITION_EXPIRATION_MILLIS, partitions.get());
    }
    return dataset
        .option(Option.DEFAULT_TABLE_EXPIRATION_MILLIS)
        .map(lifetime -> orElse(own, Option.EXPIRATION_MILLIS, nowMillis + lifetime))
        .orElse(own);
  }

  private static Metadata orElse(Metadata metadata, Option option, long fallback) {
    return metadata.with(option, metadata.option(option).orElse(fallback));
  }

  private static void checkLifetime(Metadata metadata, Option option, String of) {
    check(metadata, option, "The " + of + " expiration, in milliseconds,", 1, MAX_LIFETIME_MILLIS);
  }

  private static void check(Metadata metadata, Option option, String name, long min, long max) {
    long value = metadata.option(option).orElse(min);
    if (value < min || value > max) {
      throw FreshetException.invalid(
          "%s must be from %s to %s, but is %s".formatted(name, min, max, value));
    }
  }
}
