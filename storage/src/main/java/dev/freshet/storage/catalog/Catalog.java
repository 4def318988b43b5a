package dev.freshet.storage.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DatasetName;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The datasets of one store. Thread-safe, and every method blocks.
public final class Catalog {
  private static final int MAX_CACHED_DATASETS = 1_000;

  private final LoadingCache<DatasetName, CommitLog> logs;

  public Catalog(BlobStore store) {
    logs =
        Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_DATASETS)
            .build(name -> new CommitLog(store, name));
  }

  /// The newest version of a dataset, whichever process wrote it.
  public Optional<Dataset> dataset(DatasetName name) {
    return Optional.of(logs.get(name).newest()).filter(Dataset::exists);
  }

  /// Runs `work` on the newest version and durably commits its changes. If another process commits
  /// first, `work` runs again, so it should do nothing but use the transaction.
  ///
  /// After a `backendError` the commit may have landed, so the files that it names must be kept.
  /// After any other `FreshetException` it has not.
  public <T extends @Nullable Object> T update(DatasetName name, Function<Transaction, T> work) {
    return logs.get(name).update(work);
  }
}
