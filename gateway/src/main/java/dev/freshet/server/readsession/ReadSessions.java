package dev.freshet.server.readsession;

import dev.freshet.server.destination.Decorated;
import dev.freshet.server.resource.Found;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Pins versions of tables for read sessions, and finds them again. It keeps nothing, and blocks.
public final class ReadSessions {
  private static final Duration LONGEST_LIFE = Duration.ofHours(6);

  /// A new session, and the time until which its version is sure to be kept.
  public record Opened(Snapshot snapshot, SessionScan scan, Instant expiry) {}

  private final Catalog catalog;
  private final Segments segments;
  private final StoredResults results;

  public ReadSessions(Catalog catalog, Segments segments, StoredResults results) {
    this.catalog = catalog;
    this.segments = segments;
    this.results = results;
  }

  /// Pins a table as it is now, or as it was at `time`.
  public Opened open(
      TableName name, @Nullable Instant time, List<String> fields, String restriction) {
    results.materialize(name);
    Instant now = catalog.clock().instant();
    Dataset dataset =
        (time == null ? catalog.dataset(name.dataset()) : catalog.dataset(name.dataset(), time))
            .orElseThrow(
                () ->
                    new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name.dataset()));
    var snapshot = new Snapshot(name, dataset.version(), now.toEpochMilli(), fields, restriction);
    Instant latest = now.plus(LONGEST_LIFE);
    Instant kept = Objects.requireNonNullElse(time, now).plus(dataset.metadata().retention());
    return new Opened(
        snapshot,
        scan(dataset, snapshot),
        StoredResults.isResult(name) || kept.isAfter(latest) ? latest : kept);
  }

  /// The scan of a session, unless that has expired.
  public Optional<SessionScan> resume(Snapshot snapshot) {
    if (catalog.clock().millis() - snapshot.startMillis() > LONGEST_LIFE.toMillis()) {
      return Optional.empty();
    }
    DatasetName name = snapshot.table().dataset();
    // No result ever changes, and their dataset keeps little of its past.
    return (StoredResults.isResult(snapshot.table())
            ? catalog.dataset(name)
            : catalog.version(name, snapshot.version()))
        .map(dataset -> scan(dataset, snapshot));
  }

  private SessionScan scan(Dataset dataset, Snapshot snapshot) {
    Decorated name = Decorated.of(snapshot.table());
    Entity.Table table = Found.in(dataset, name.table()).table("read the storage of");
    if (name.partition() != null) {
      Map<DataFile, Positions> chosen = name.rows(segments, table).positions();
      Map<DataFile, Positions> masks = new HashMap<>();
      chosen.forEach(
          (file, rows) -> masks.put(file, Positions.range(0, (int) file.rows()).minus(rows)));
      masks.values().removeIf(Positions::isEmpty);
      table = table.withFiles(List.copyOf(chosen.keySet()), masks);
    }
    return new SessionScan(segments, table, snapshot);
  }
}
