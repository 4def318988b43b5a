package dev.freshet.server.result;

import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.destination.Destination;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Writes and reads results. Thread-safe, and its methods block.
///
/// Each has a table's name at once. A small one is in a [pack][ResultPacks], and becomes a table in
/// the catalog only when someone reads it as one.
public final class StoredResults {
  public static final String DATASET = Permissions.RESULTS;

  static final Duration LIFETIME = Duration.ofDays(1);

  /// Some rows of a result.
  public record Page(List<Field> fields, long totalRows, List<Batch> rows) {}

  private final Catalog catalog;
  private final Segments segments;
  private final ResultTables tables;
  private final ResultPacks packs;
  private final Runnable flushOthers;
  private final InstantSource clock;

  /// Opens the results. `flushOthers` has the other gateways write their packs.
  public StoredResults(
      Catalog catalog,
      Segments segments,
      ResultPacks packs,
      Runnable flushOthers,
      InstantSource clock) {
    this.catalog = catalog;
    this.segments = segments;
    this.tables = new ResultTables(catalog, segments.store());
    this.packs = packs;
    this.flushOthers = flushOthers;
    this.clock = clock;
  }

  public static boolean isResult(TableName table) {
    return table.dataset().dataset().equals(DATASET);
  }

  public ResultWriter writer(User owner, String project, List<Field> fields) {
    return new ResultWriter(packs, tables, new DatasetName(project, DATASET), owner, fields, clock);
  }

  /// The name that a dry run reports for the result that it would have had.
  public TableName unusedName(String project) {
    return new DatasetName(project, DATASET).table(ResultNames.create(clock.millis()));
  }

  /// A dataset's newest version, if it exists.
  public @Nullable Long version(DatasetName dataset) {
    return catalog.dataset(dataset).map(Dataset::version).orElse(null);
  }

  /// Reads a result or a destination table from row `start`. A page may stop short of `maxRows`.
  ///
  /// Compaction moves a table's rows, so pages come from `version` for as long as that is kept.
  public Page read(TableName name, @Nullable Long version, long start, long maxRows) {
    Optional<SmallResult> small = small(name);
    if (small.isPresent()) {
      Batch all = small.get().rows();
      int from = (int) Math.min(start, all.size());
      int to = from + (int) Math.min(maxRows, all.size() - from);
      List<Batch> rows = from == to ? List.of() : List.of(all.slice(from, to, Allocator.HEAP));
      return new Page(small.get().fields(), all.size(), rows);
    }
    Decorated decorated = Decorated.of(name);
    Optional<Dataset> pinned =
        Optional.ofNullable(version).flatMap(it -> catalog.version(name.dataset(), it));
    Optional<Entity> found =
        pinned
            .flatMap(dataset -> dataset.find(decorated.table().table()))
            .or(() -> find(decorated.table()));
    if (!(found.orElse(null) instanceof Entity.Table table)) {
      String why = isResult(name) ? ". The result has expired: run the query again" : "";
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Table " + name + why);
    }
    Instant time = Instant.ofEpochMilli(pinned.map(Dataset::timeMillis).orElse(clock.millis()));
    TableRows rows = decorated.rows(segments, ExpiredRows.hide(segments, table, time));
    return new Page(
        Destination.fieldsOf(table.layout()),
        rows.count(),
        rows.read(table.layout().columns(), start, maxRows));
  }

  /// Makes a small result a table of the catalog. For any other name it does nothing, so call it
  /// before looking up a table that a user has named.
  public void materialize(TableName name) {
    if (ResultNames.pack(name).isEmpty() || find(name).isPresent()) {
      return;
    }
    small(name)
        .ifPresent(
            result -> {
              TableWriter writer = tables.writer(name.dataset(), result.fields());
              try {
                writer.append(result.rows());
                tables.commit(name, result.fields(), writer.finish());
              } finally {
                writer.abort();
              }
            });
  }

  private Optional<Entity> find(TableName name) {
    return catalog.dataset(name.dataset()).flatMap(dataset -> dataset.find(name.table()));
  }

  private Optional<SmallResult> small(TableName name) {
    return ResultNames.pack(name)
        .filter(pack -> clock.millis() - ResultNames.millis(pack) < LIFETIME.toMillis())
        .flatMap(
            pack ->
                packs
                    .find(pack, name)
                    .or(
                        () -> {
                          flushOthers.run();
                          return packs.find(pack, name);
                        }));
  }
}
