package dev.freshet.server.load;

import dev.freshet.storage.blob.BlobStore;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One job's files in the store, where every node can reach them until it closes.
public final class Staging implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);
  private static final String ROOT = "staging/";

  /// BigQuery's limit on a job. A younger file may belong to another gateway's.
  private static final Duration STALE_AFTER = Duration.ofHours(6);

  private final BlobStore store;
  private final String prefix;

  /// Starts by deleting what jobs that crashed left behind. Keys sort by when they were made.
  public Staging(BlobStore store, Instant now) {
    this.store = store;
    prefix = keyPrefix(now) + UUID.randomUUID() + "-";
    String oldestLive = keyPrefix(now.minus(STALE_AFTER));
    store.list(ROOT).stream().filter(key -> key.compareTo(oldestLive) < 0).forEach(store::delete);
  }

  private static String keyPrefix(Instant time) {
    return String.format(Locale.ROOT, "%s%012d-", ROOT, time.getEpochSecond());
  }

  /// A key, or the start of several, that is this job's alone.
  public String key(String name) {
    return prefix + name;
  }

  /// Never fails, since the job may have committed by now.
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    try {
      store.list(prefix).forEach(store::delete);
    } catch (UncheckedIOException failure) {
      LOG.warn("Could not delete a job's staged files; a later job will", failure);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
