package dev.freshet.storage.upkeep;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/// A node's compaction and clean-up, of whichever datasets it is asked. Thread-safe, and it blocks.
public final class Upkeep {
  private final Catalog catalog;
  private final Segments segments;
  private final Sizes sizes;
  private final Map<DatasetName, DatasetUpkeep> datasets = new ConcurrentHashMap<>();
  private final Map<DatasetName, Integer> pauses = new ConcurrentHashMap<>();
  private final LongAdder bytesWritten = new LongAdder();
  private final LongAdder bytesDeleted = new LongAdder();

  public Upkeep(Catalog catalog, Segments segments) {
    this(catalog, segments, Sizes.forHeap(Runtime.getRuntime().maxMemory()));
  }

  Upkeep(Catalog catalog, Segments segments, Sizes sizes) {
    this.catalog = catalog;
    this.segments = segments;
    this.sizes = sizes;
  }

  /// Rewrites a table under its partitioning and clustering, without its deleted rows and in as few
  /// pieces as may be. Each step commits, so cancelling loses nothing.
  ///
  /// @param checkCancelled throws if the work is to stop
  public void optimize(Entity.Table table, Runnable checkCancelled) {
    DatasetName dataset = table.name().dataset();
    of(dataset).compactor(table).optimize(checkCancelled, () -> pauses.containsKey(dataset));
  }

  /// Takes the steps of compaction that are due now. Returns whether there may be more.
  public boolean compact(DatasetName dataset) {
    return of(dataset).compact(() -> pauses.containsKey(dataset));
  }

  /// Keeps [#compact] and [#optimize] from moving a dataset's rows until the result is run, once. A
  /// statement that keeps losing to compaction can then finish.
  public Runnable pause(DatasetName dataset) {
    // Commits take turns, so one that missed the pause has landed by the time this returns.
    catalog.update(dataset, _ -> pauses.merge(dataset, 1, Integer::sum));
    return () -> pauses.computeIfPresent(dataset, (_, count) -> count == 1 ? null : count - 1);
  }

  /// Deletes what has expired or left the retention window, unless that was done a moment ago.
  public void cleanUp(DatasetName dataset) {
    bytesDeleted.add(of(dataset).cleanUp());
  }

  /// How far compaction is behind a dataset's writes. Above 1, senders should be slowed. It does
  /// not block.
  public double backlog(DatasetName dataset) {
    DatasetUpkeep known = datasets.get(dataset);
    return known == null ? 0 : known.backlog();
  }

  /// The largest backlog of any dataset.
  public double backlog() {
    return datasets.values().stream().mapToDouble(DatasetUpkeep::backlog).max().orElse(0);
  }

  /// The size of the segments that compaction has written.
  public long bytesWritten() {
    return bytesWritten.sum();
  }

  /// The size of the segments that have been deleted because no version needs them.
  public long bytesDeleted() {
    return bytesDeleted.sum();
  }

  /// Forgets what it knows of other datasets.
  void keepOnly(Set<DatasetName> names) {
    datasets.keySet().retainAll(names);
  }

  private DatasetUpkeep of(DatasetName name) {
    return datasets.computeIfAbsent(
        name,
        _ ->
            new DatasetUpkeep(
                catalog,
                segments,
                name,
                table -> new Compactor(catalog, segments, sizes, bytesWritten, table)));
  }
}
