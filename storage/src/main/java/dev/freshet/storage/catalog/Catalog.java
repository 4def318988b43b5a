package dev.freshet.storage.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The datasets of one store. Thread-safe, and every method blocks.
public final class Catalog {
  private static final int MAX_CACHED_DATASETS = 1_000;

  private final InstantSource clock;
  private final Listing listing;
  private final LoadingCache<DatasetName, CommitLog> logs;
  private final List<Consumer<DatasetName>> listeners = new CopyOnWriteArrayList<>();

  /// A catalog whose writers write checkpoints themselves.
  public Catalog(BlobStore store) {
    this(store, InstantSource.system(), Runnable::run);
  }

  /// @param background writes checkpoints, so that no commit waits for one
  public Catalog(BlobStore store, InstantSource clock, Executor background) {
    this.clock = clock;
    this.listing = new Listing(store);
    this.logs =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_CACHED_DATASETS)
            .build(name -> new CommitLog(new History(store, name), clock, background));
  }

  public InstantSource clock() {
    return clock;
  }

  /// The newest version of a dataset, whichever process wrote it, without the tables that expired.
  public Optional<Dataset> dataset(DatasetName name) {
    return Optional.of(log(name).newest().seenAt(clock.millis())).filter(Dataset::exists);
  }

  /// A dataset as it was at `time`, with the tables that it had then. Empty if it was not there.
  ///
  /// @throws FreshetException if the time is in the future or before the retention window
  public Optional<Dataset> dataset(DatasetName name, Instant time) {
    Dataset newest = log(name).newest();
    if (!newest.exists()) {
      return Optional.empty();
    }
    Instant now = Instant.ofEpochMilli(Math.max(clock.millis(), newest.timeMillis()));
    Duration window = newest.metadata().retention();
    long millis = time.toEpochMilli();
    if (millis > now.toEpochMilli()) {
      throw invalidTime(name, time, "it is in the future");
    }
    if (time.isBefore(now.minus(window))) {
      throw invalidTime(
          name,
          time,
          "its retention window is %s seconds, so it cannot be read before %s"
              .formatted(window.toSeconds(), now.minus(window)));
    }
    Dataset then =
        millis >= newest.timeMillis()
            ? newest
            : log(name)
                .history()
                .asOf(millis, newest.version())
                .filter(past -> past.version() >= newest.horizon().version())
                .orElseThrow(() -> invalidTime(name, time, "that version has been cleaned up"));
    return Optional.of(then.seenAt(millis)).filter(Dataset::exists);
  }

  /// One version of a dataset, unless that has been cleaned up or is yet to come.
  public Optional<Dataset> version(DatasetName name, long version) {
    Dataset newest = log(name).newest();
    if (version > newest.version() || version < newest.horizon().version()) {
      return Optional.empty();
    }
    return (version == newest.version()
            ? Optional.of(newest)
            : log(name).history().asOf(Long.MAX_VALUE, version))
        .filter(dataset -> dataset.version() == version && dataset.exists());
  }

  /// The newest version of each of a project's datasets, by name.
  public List<Dataset> datasets(String project) {
    return listing.of(project).stream().flatMap(name -> dataset(name).stream()).toList();
  }

  /// The projects that have a dataset, in order.
  public List<String> projects() {
    return everCreated().stream()
        .filter(name -> dataset(name).isPresent())
        .map(DatasetName::project)
        .distinct()
        .toList();
  }

  /// The names of all datasets, dropped ones too.
  public List<DatasetName> everCreated() {
    return listing.all();
  }

  /// What the commits after version `from` and up to `to` did to tables, in order. Empty if that is
  /// too long ago, and the caller must then start afresh from a snapshot.
  public Optional<List<TableChange>> changes(DatasetName name, long from, long to) {
    return log(name).changes(from, to);
  }

  /// Runs `work` on the newest version and durably commits its changes. If another process commits
  /// first, `work` runs again, so it should do nothing but use the transaction.
  ///
  /// After a `backendError` the commit may have landed, so the files that it names must be kept.
  /// After any other `FreshetException`, or a [Conflict], it has not.
  public <T extends @Nullable Object> T update(DatasetName name, Function<Transaction, T> work) {
    return log(name).update(work, () -> listeners.forEach(listener -> listener.accept(name)));
  }

  /// Calls `listener` after each commit of this process. It must neither block nor throw.
  public void onCommit(Consumer<DatasetName> listener) {
    listeners.add(listener);
  }

  CommitLog log(DatasetName name) {
    return logs.get(name);
  }

  private static FreshetException invalidTime(DatasetName name, Instant time, String cause) {
    return FreshetException.invalid(
        "Invalid snapshot time %s for dataset %s: %s".formatted(time, name, cause));
  }
}
