package dev.freshet.storage.catalog;

import static java.util.stream.Collectors.toCollection;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.StoreKeys;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/// Deletes what one dataset no longer needs. For one thread, but any number of processes may run it
/// at once or stop anywhere, because of its order: checkpoint, horizon, files, floor, log.
public final class Cleaner {
  /// Lets a query or a write finish, however short the retention window.
  static final Duration LEAST_KEPT = Duration.ofSeconds(10);

  /// A file that no commit has named for this long belongs to a write that failed.
  static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private final Catalog catalog;
  private final BlobStore store;
  private final DatasetName name;
  private final History history;

  /// A version up to which there was nothing worth a commit.
  private long examined;

  public Cleaner(Catalog catalog, BlobStore store, DatasetName name) {
    this.catalog = catalog;
    this.store = store;
    this.name = name;
    this.history = new History(store, name);
  }

  /// Drops expired tables, and deletes the files and log entries that only versions before the
  /// retention window have. Returns the bytes of those files.
  public long deletePast() {
    Dataset newest =
        catalog.update(
            name,
            transaction -> {
              transaction.dropExpired();
              return transaction.base();
            });
    if (newest.version() == examined) {
      return 0;
    }
    long floor = history.floor().read();
    Optional<Dataset> found =
        history.reading(floor, () -> oldestKept(newest, floor)).flatMap(it -> it);
    if (found.isEmpty() || found.get().version() <= Math.max(floor, examined)) {
      return 0;
    }
    Dataset oldest = found.get();
    Set<DataFile> unused =
        history.reading(floor, () -> filesSeen(floor, oldest.version())).orElse(null);
    if (unused == null) {
      return 0;
    }
    oldest.files().forEach(unused::remove);
    if (!history.checkpoints().versions().contains(oldest.version())) {
      // Each horizon is a commit, so without this an idle dataset would never come to rest.
      if (unused.isEmpty() && oldest.version() - floor < CommitLog.CHECKPOINT_INTERVAL) {
        examined = oldest.version();
        return 0;
      }
      history.checkpoints().createIfAbsent(oldest.asCheckpoint());
    }
    return deleteBefore(oldest.version(), kept(newest), unused);
  }

  /// Deletes the files of writes that never committed.
  public void deleteAbandoned() {
    long begunBefore = catalog.clock().millis() - ABANDONED_AFTER.toMillis();
    Set<String> suspects = new HashSet<>(store.list(StoreKeys.dataFolder(name)));
    suspects.removeIf(key -> StoreKeys.begunMillis(key).orElse(begunBefore) >= begunBefore);
    Consumer<DataFile> clear = file -> suspects.remove(file.key());
    Dataset newest = catalog.log(name).newest();
    newest.files().forEach(clear);
    // Files with no log at all are what is left of a damaged store, and someone may want them.
    if (suspects.isEmpty()
        || newest.version() == 0
        || !readFiles(history.floor().read(), newest.version(), clear)
        || suspects.isEmpty()) {
      return;
    }
    long last =
        catalog.update(
            name,
            transaction -> {
              transaction.advanceHorizon(0, begunBefore);
              return transaction.base().version();
            });
    if (history.readAdded(newest.version(), last, clear)) {
      store.deleteAll(List.copyOf(suspects));
    }
  }

  private long deleteBefore(long version, Duration kept, Set<DataFile> unused) {
    Optional<Set<String>> restored =
        catalog.update(
            name,
            transaction -> {
              Dataset current = transaction.base();
              // A later horizon has forgotten files that were restored beyond this one.
              if (current.horizon().version() > version || !kept(current).equals(kept)) {
                return Optional.empty();
              }
              return Optional.of(transaction.advanceHorizon(version, 0).restored().keySet());
            });
    if (restored.isEmpty()) {
      return 0;
    }
    unused.removeIf(file -> restored.get().contains(file.key()));
    store.deleteAll(unused.stream().map(DataFile::key).toList());
    history.floor().raiseTo(version);
    history.entries().deleteBefore(version);
    history.checkpoints().deleteBefore(version);
    return unused.stream().mapToLong(DataFile::bytes).sum();
  }

  /// The version that was current when the window began, or a checkpoint shortly before it.
  private Optional<Dataset> oldestKept(Dataset newest, long floor) {
    long horizon = newest.horizon().version();
    if (horizon > floor) {
      // A clean-up stopped half way, or is still at it.
      return Optional.of(history.load(horizon));
    }
    long start = catalog.clock().millis() - kept(newest).toMillis();
    long checkpoint = history.startBy(start, newest.version());
    return checkpoint > floor
        ? Optional.of(history.load(checkpoint))
        : history.asOf(start, newest.version());
  }

  /// The files of the versions from checkpoint `from` up to `to`. A lost entry does not hold up the
  /// clean-up for ever: its files are missed here, and found later as abandoned.
  private Set<DataFile> filesSeen(long from, long to) {
    Set<DataFile> files = history.load(from).files().collect(toCollection(HashSet::new));
    for (long version = from + 1; version <= to; version++) {
      history.entries().find(version).ifPresent(commit -> commit.addedFiles().forEach(files::add));
    }
    return files;
  }

  /// Gives every file of the versions from checkpoint `from` up to `to`, or else returns false.
  private boolean readFiles(long from, long to, Consumer<DataFile> files) {
    Optional<List<DataFile>> first =
        history.reading(from, () -> history.load(from).files().toList());
    first.ifPresent(all -> all.forEach(files));
    return first.isPresent() && history.readAdded(from, to, files);
  }

  /// How long the past of a dataset stays in the store.
  private static Duration kept(Dataset dataset) {
    Duration window = (dataset.exists() ? dataset.metadata() : Metadata.NONE).retention();
    return window.compareTo(LEAST_KEPT) > 0 ? window : LEAST_KEPT;
  }
}
