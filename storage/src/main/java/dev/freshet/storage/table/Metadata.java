package dev.freshet.storage.table;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What users note about a dataset, table or view, and its options.
///
/// @param maxStaleness an INTERVAL's text. It is only reported back, since reads are never stale.
/// @param extra a JSON object of what only the gateway reads, such as a dataset's access list
public record Metadata(
    @Nullable String description,
    @Nullable String friendlyName,
    @Nullable String location,
    Map<String, String> labels,
    Map<Option, Long> options,
    @Nullable String maxStaleness,
    @Nullable String extra) {
  public static final Metadata NONE = new Metadata(null, null, null, Map.of());

  private static final Duration DEFAULT_RETENTION = Duration.ofHours(1);

  public Metadata {
    labels = Map.copyOf(labels);
    options = Map.copyOf(options);
  }

  public Metadata(
      @Nullable String description,
      @Nullable String friendlyName,
      @Nullable String location,
      Map<String, String> labels) {
    this(description, friendlyName, location, labels, Map.of(), null, null);
  }

  public Optional<Long> option(Option option) {
    return Optional.ofNullable(options.get(option));
  }

  public boolean requiresPartitionFilter() {
    return option(Option.REQUIRE_PARTITION_FILTER).orElse(0L) != 0;
  }

  /// How far back a dataset can be read.
  public Duration retention() {
    return option(Option.RETENTION_SECONDS)
        .map(Duration::ofSeconds)
        .or(() -> option(Option.MAX_TIME_TRAVEL_HOURS).map(Duration::ofHours))
        .orElse(DEFAULT_RETENTION);
  }

  /// With the option set, or removed if `value` is null.
  public Metadata with(Option option, @Nullable Long value) {
    Map<Option, Long> changed = new HashMap<>(options);
    changed.compute(option, (_, _) -> value);
    return new Metadata(description, friendlyName, location, labels, changed, maxStaleness, extra);
  }

  public Metadata withDescription(@Nullable String text) {
    return new Metadata(text, friendlyName, location, labels, options, maxStaleness, extra);
  }

  public Metadata withFriendlyName(@Nullable String text) {
    return new Metadata(description, text, location, labels, options, maxStaleness, extra);
  }

  public Metadata withLocation(@Nullable String text) {
    return new Metadata(description, friendlyName, text, labels, options, maxStaleness, extra);
  }

  public Metadata withLabels(Map<String, String> all) {
    return new Metadata(description, friendlyName, location, all, options, maxStaleness, extra);
  }

  public Metadata withMaxStaleness(@Nullable String interval) {
    return new Metadata(description, friendlyName, location, labels, options, interval, extra);
  }

  public Metadata withExtra(@Nullable String json) {
    return new Metadata(description, friendlyName, location, labels, options, maxStaleness, json);
  }
}
