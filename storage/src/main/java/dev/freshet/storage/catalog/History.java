package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoreKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// What the store keeps of one dataset's past: entries, checkpoints and the floor beneath them.
record History(DatasetName name, CommitFolder entries, CommitFolder checkpoints, Floor floor) {
  History(BlobStore store, DatasetName name) {
    this(
        name,
        CommitFolder.log(store, StoreKeys.folder(name)),
        CommitFolder.checkpoints(store, StoreKeys.folder(name)),
        new Floor(store, name));
  }

  /// Runs a reading of checkpoint `start` or of the entries after it. Gives nothing if those may
  /// have been trimmed meanwhile, since whatever it then found, or failed on, means nothing.
  <T> Optional<T> reading(long start, Supplier<T> read) {
    try {
      T result = read.get();
      return floor.read() > start ? Optional.empty() : Optional.of(result);
    } catch (RuntimeException e) {
      if (floor.read() > start) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /// The version of a checkpoint, where zero stands for the beginning.
  Dataset load(long checkpoint) {
    Dataset empty = Dataset.empty(name);
    return checkpoint == 0 ? empty : empty.apply(checkpoints.get(checkpoint), _ -> {});
  }

  /// The versions that [#load] can give, ascending.
  List<Long> starts() {
    long lowest = floor.read();
    List<Long> starts = new ArrayList<>(List.of(lowest));
    checkpoints.versions().stream().filter(version -> version > lowest).forEach(starts::add);
    return starts;
  }

  /// The last of [#starts] that was committed by `millis`, up to `newest`, or else the first.
  long startBy(long millis, long newest) {
    List<Long> starts = starts();
    int low = 0;
    for (int high = starts.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      long version = starts.get(middle);
      // An entry is far smaller than its checkpoint. One that is gone is older than any that count.
      if (version <= newest && entries.find(version).map(Commit::timeMillis).orElse(0L) <= millis) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return starts.get(low);
  }

  /// The last version committed by `millis`, up to `newest`, unless that is below the floor.
  Optional<Dataset> asOf(long millis, long newest) {
    long start = startBy(millis, newest);
    return reading(start, () -> replay(load(start), newest, millis))
        .filter(dataset -> dataset.timeMillis() <= millis);
  }

  /// What the commits after `from` and up to `to` did, unless they are below the floor.
  Optional<List<TableChange>> changes(long from, long to) {
    long start = starts().stream().filter(it -> it <= from).reduce(0L, Math::max);
    return reading(
        start,
        () -> {
          List<TableChange> changes = new ArrayList<>();
          Dataset dataset = replay(load(start), from, Long.MAX_VALUE);
          while (dataset.version() < to) {
            dataset = dataset.apply(entries.get(dataset.version() + 1), changes::addAll);
          }
          return changes;
        });
  }

  /// Gives the files that the commits after `from` and up to `to` added. Returns false if they are
  /// below the floor, and what it gave then means nothing.
  boolean readAdded(long from, long to, Consumer<DataFile> files) {
    return reading(
            from,
            () -> {
              for (long version = from + 1; version <= to; version++) {
                entries.get(version).addedFiles().forEach(files);
              }
              return true;
            })
        .isPresent();
  }

  private Dataset replay(Dataset from, long lastVersion, long lastMillis) {
    Dataset dataset = from;
    while (dataset.version() < lastVersion) {
      Commit next = entries.get(dataset.version() + 1);
      if (next.timeMillis() > lastMillis) {
        break;
      }
      dataset = dataset.apply(next, _ -> {});
    }
    return dataset;
  }
}
