package dev.freshet.storage.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.key.KeyIndex;
import dev.freshet.storage.key.RecentKeys;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.Entity;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/// What an owner remembers about a dataset's tables, by their ids: key indexes and insert ids.
final class TableCaches implements AutoCloseable {
  private final Segments segments;
  private final InstantSource clock;
  private final Path folder;
  private final Map<String, KeyIndex> indexes = new HashMap<>();
  private final Map<String, RecentKeys> insertIds = new HashMap<>();

  TableCaches(Segments segments, InstantSource clock, Path folder) {
    this.clock = clock;
    this.segments = segments;
    this.folder = folder;
  }

  /// The table's index, caught up with it. It has no expired rows.
  KeyIndex index(Entity.Table table) {
    // Out of the map while it works, so that one which fails halfway is never used again.
    KeyIndex index = indexes.remove(table.id());
    if (index != null && !index.fits(table.layout())) {
      index.close();
      index = null;
    }
    index = index == null ? new KeyIndex(segments, folder, table.layout()) : index;
    try {
      index.catchUp(ExpiredRows.hide(segments, table, clock.instant()));
    } catch (RuntimeException | Error failure) {
      index.close();
      throw failure;
    }
    indexes.put(table.id(), index);
    return index;
  }

  RecentKeys insertIds(String tableId) {
    return insertIds.computeIfAbsent(tableId, _ -> new RecentKeys(folder));
  }

  void forgetInsertIds(String tableId) {
    RecentKeys ids = insertIds.remove(tableId);
    if (ids != null) {
      ids.close();
    }
  }

  /// Frees the indexes of the tables that need none, and old insert ids.
  void tidy(Predicate<String> isKeyed, Instant now) {
    for (String id : indexes.keySet().stream().filter(isKeyed.negate()).toList()) {
      requireNonNull(indexes.remove(id)).close();
    }
    Map.copyOf(insertIds)
        .forEach(
            (id, ids) -> {
              if (ids.forget(now)) {
                forgetInsertIds(id);
              }
            });
  }

  boolean isEmpty() {
    return indexes.isEmpty() && insertIds.isEmpty();
  }

  long indexBytes() {
    return indexes.values().stream().mapToLong(KeyIndex::bytes).sum();
  }

  @Override
  public void close() {
    indexes.values().forEach(KeyIndex::close);
    indexes.clear();
    insertIds.values().forEach(RecentKeys::close);
    insertIds.clear();
  }
}
