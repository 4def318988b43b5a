package dev.freshet.storage.change;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Commits groups of requests to one dataset, merging their changes on write. Not thread-safe.
///
/// Each group is worked out against the version that it commits on top of, so any number of writers
/// may serve a dataset at once. They only slow each other.
public final class DatasetWriter implements AutoCloseable {
  private final Catalog catalog;
  private final Segments segments;
  private final DatasetName name;
  private final TableCaches caches;
  private final WriteCounters counters;
  private long countedIndexBytes;

  /// A writer that keeps its indexes in the local `folder`.
  public DatasetWriter(
      Catalog catalog, Segments segments, DatasetName name, Path folder, WriteCounters counters) {
    this.counters = counters;
    this.catalog = catalog;
    this.segments = segments;
    this.name = name;
    this.caches = new TableCaches(segments, catalog.clock(), folder);
  }

  /// Applies requests that have passed [RowChecks], in order and in one commit, and gives the
  /// outcome of each. After a `backendError` they may or may not have been committed.
  public List<Outcome> commit(List<ChangeRequest> requests) {
    try {
      catalog.dataset(name).ifPresent(dataset -> catchUp(dataset, requests));
      Attempt attempt = catalog.update(name, new Group(requests)::applyTo);
      return attempt.committed(catalog.clock().instant(), counters);
    } finally {
      countIndexes();
    }
  }

  /// Does the long part of catching up, such as building an index, while others can still commit.
  private void catchUp(Dataset dataset, List<ChangeRequest> requests) {
    requests.stream()
        .flatMap(request -> request.changes().stream())
        .filter(write -> write instanceof TableWrite.Rows rows && rows.marks().hasChanges())
        .map(TableWrite::table)
        .distinct()
        .forEach(
            table -> {
              if (dataset.find(table).orElse(null) instanceof Entity.Table found
                  && isKeyed(found)) {
                caches.index(found);
              }
            });
  }

  /// Frees what is no longer needed, and returns whether that is everything.
  public boolean tidy() {
    Optional<Dataset> dataset = catalog.dataset(name);
    caches.tidy(
        id -> dataset.flatMap(it -> it.tableWithId(id)).filter(DatasetWriter::isKeyed).isPresent(),
        catalog.clock().instant());
    countIndexes();
    return caches.isEmpty();
  }

  private static boolean isKeyed(Entity.Table table) {
    return !table.layout().primaryKey().isEmpty();
  }

  private void countIndexes() {
    counters.indexBytes().add(caches.indexBytes() - countedIndexBytes);
    countedIndexBytes = caches.indexBytes();
  }

  /// Frees the caches. A later commit builds them again.
  @Override
  public void close() {
    caches.close();
    countIndexes();
  }

  /// Requests on their way into the log. They come round again only after surely losing a race.
  private final class Group {
    private final List<ChangeRequest> requests;
    private @Nullable Attempt attempt;

    Group(List<ChangeRequest> requests) {
      this.requests = requests;
    }

    Attempt applyTo(Transaction transaction) {
      Dataset base = transaction.base();
      if (attempt == null || !attempt.holdsFor(base)) {
        if (attempt != null) {
          attempt.discard(segments.store());
        }
        attempt = new Attempt(base, requests, caches);
        attempt.write(segments.store(), Instant.ofEpochMilli(transaction.timeMillis()));
      }
      attempt.applyTo(transaction);
      return attempt;
    }
  }
}
