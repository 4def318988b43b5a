package dev.freshet.storage.upkeep;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Cleaner;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;

/// The work that one dataset needs, and when each kind is next due.
final class DatasetUpkeep {
  private static final int CLEAN_UPS_IN_WINDOW = 12;
  private static final Duration SOONEST_CLEAN_UP = Duration.ofSeconds(2);
  private static final Duration LATEST_CLEAN_UP = Duration.ofSeconds(30);

  /// For the work that lists every file, or reads every tombstone.
  private static final Duration THOROUGH_EVERY = Duration.ofHours(1);

  private final Catalog catalog;
  private final DatasetName name;
  private final Cleaner cleaner;
  private final Expiry expiry;
  private final Function<Entity.Table, Compactor> newCompactor;
  private final Map<String, Compactor> compactors = new ConcurrentHashMap<>();
  private Instant nextCleanUp = Instant.MIN;
  private Instant nextThorough = Instant.MIN;

  DatasetUpkeep(
      Catalog catalog,
      Segments segments,
      DatasetName name,
      Function<Entity.Table, Compactor> newCompactor) {
    this.catalog = catalog;
    this.name = name;
    this.cleaner = new Cleaner(catalog, segments.store(), name);
    this.expiry = new Expiry(catalog, segments);
    this.newCompactor = newCompactor;
  }

  Compactor compactor(Entity.Table table) {
    return compactors.computeIfAbsent(table.id(), _ -> newCompactor.apply(table));
  }

  /// Gives each table a round. Returns whether there may be more to do.
  boolean compact(BooleanSupplier paused) {
    List<Entity.Table> tables = tables(catalog.dataset(name));
    compactors
        .keySet()
        .retainAll(tables.stream().map(Entity.Table::id).collect(Collectors.toSet()));
    boolean more = false;
    for (Entity.Table table : tables) {
      more |= compactor(table).round(table, paused);
    }
    return more;
  }

  double backlog() {
    return compactors.values().stream().mapToDouble(Compactor::backlog).max().orElse(0);
  }

  /// Does what has fallen due. Returns the bytes of the files that it deleted.
  synchronized long cleanUp() {
    Instant now = catalog.clock().instant();
    if (now.isBefore(nextCleanUp)) {
      return 0;
    }
    nextCleanUp = now.plus(LATEST_CLEAN_UP);
    long bytes = cleaner.deletePast();
    Optional<Dataset> dataset = catalog.dataset(name);
    dataset.ifPresent(it -> nextCleanUp = now.plus(interval(it)));
    tables(dataset).forEach(expiry::deletePartitions);
    if (!now.isBefore(nextThorough)) {
      nextThorough = now.plus(THOROUGH_EVERY);
      cleaner.deleteAbandoned();
      tables(dataset).forEach(table -> expiry.dropTombstones(dataset.orElseThrow(), table));
    }
    return bytes;
  }

  private static Duration interval(Dataset dataset) {
    long millis = dataset.metadata().retention().toMillis() / CLEAN_UPS_IN_WINDOW;
    return Duration.ofMillis(
        Math.clamp(millis, SOONEST_CLEAN_UP.toMillis(), LATEST_CLEAN_UP.toMillis()));
  }

  /// A snapshot stays as it was made, and so goes on sharing its files.
  private static List<Entity.Table> tables(Optional<Dataset> dataset) {
    return dataset.stream()
        .flatMap(it -> it.tables().stream())
        .filter(it -> !it.isSnapshot())
        .toList();
  }
}
