package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoreKeys;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/// One dataset's log as it lies in a store, for checking and copying. It remembers nothing, and
/// nodes may commit and clean up meanwhile.
public record DatasetFolder(BlobStore store, String prefix) {
  /// What reading a whole log found.
  ///
  /// @param files those of every version that can still be read
  public record Audit(Optional<Dataset> newest, Set<DataFile> files, List<String> faults) {}

  public static List<DatasetFolder> all(BlobStore store) {
    return store.folders(StoreKeys.PROJECTS).stream()
        .flatMap(project -> store.folders(project).stream())
        .map(prefix -> new DatasetFolder(store, prefix))
        .toList();
  }

  /// The newest version, even if the dataset is dropped. Empty if nothing was ever committed.
  public Optional<Dataset> newest() {
    // The first large result writes its segments before it creates its hidden dataset.
    boolean isHidden = prefix.charAt(prefix.lastIndexOf('/', prefix.length() - 2) + 1) == '_';
    Optional<DatasetName> name = new Listing(store).nameOf(prefix);
    if (name.isEmpty() && !isHidden && !store.list(prefix).isEmpty()) {
      throw Checksums.damaged(prefix + "log/", "entries or a checkpoint", "neither");
    }
    return name.map(
        it ->
            new CommitLog(new History(store, it), InstantSource.system(), Runnable::run).newest());
  }

  /// Reads every checkpoint and entry that is kept.
  public Audit audit() {
    NumberedKeys floors = new NumberedKeys(store, prefix + Floor.FOLDER);
    Map<String, Long> faults = new LinkedHashMap<>();
    Optional<Dataset> newest = attempt(this::newest, Long.MAX_VALUE, faults);
    long start = Math.max(floors.last(), newest.map(it -> it.horizon().version()).orElse(0L));
    CommitFolder checkpoints = CommitFolder.checkpoints(store, prefix);
    CommitFolder entries = CommitFolder.log(store, prefix);
    NavigableSet<Long> starts = new TreeSet<>(checkpoints.versions());
    starts.add(start);
    Set<DataFile> files = new LinkedHashSet<>();
    for (long version : starts.tailSet(Math.max(start, 1))) {
      attempt(() -> Optional.of(checkpoints.get(version)), version, faults)
          .ifPresent(commit -> commit.addedFiles().forEach(files::add));
    }
    for (long next = start + 1, last = Math.max(starts.last(), entries.lastVersion());
        next <= last;
        next++) {
      long version = next;
      attempt(() -> Optional.of(entries.get(version)), version - 1, faults)
          .ifPresent(commit -> commit.addedFiles().forEach(files::add));
    }
    long floor = floors.last();
    faults.values().removeIf(neededFrom -> neededFrom < floor);
    return new Audit(newest, files, List.copyOf(faults.keySet()));
  }

  /// Notes a failure, with the highest floor at which it still is one.
  private static <T> Optional<T> attempt(
      Supplier<Optional<T>> read, long floor, Map<String, Long> faults) {
    try {
      return read.get();
    } catch (FreshetException | UncheckedIOException e) {
      faults.merge(String.valueOf(e.getMessage()), floor, Math::max);
      return Optional.empty();
    }
  }

  /// In a store that no node serves, makes this version the only one. Its files must be there.
  public void keepOnly(Dataset dataset) {
    History history = new History(store, dataset.name());
    Commit checkpoint = dataset.asCheckpoint();
    if (history.checkpoints().lastVersion() > dataset.version()
        || !(history.checkpoints().createIfAbsent(checkpoint)
            || history.checkpoints().get(dataset.version()).id().equals(checkpoint.id()))) {
      throw FreshetException.invalid(
          "%s has commits to %s that its source lacks, and keeps them. Back up to a new place"
              .formatted(store, dataset.name()));
    }
    history.floor().raiseTo(dataset.version());
    history.checkpoints().deleteBefore(dataset.version());
  }
}
