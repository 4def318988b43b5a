package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One dataset's history. Whoever creates entry n + 1 has committed on top of version n.
final class CommitLog {
  static final int CHECKPOINT_INTERVAL = 100;

  private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);
  private static final int MAX_RACES = 100;
  private static final int MAX_STORE_FAILURES = 5;
  private static final long MAX_PAUSE_MILLIS = 50;

  private final CommitFolder entries;
  private final CommitFolder checkpoints;
  private volatile Dataset known;

  /// Spares this process's writers from racing each other. Safety does not rest on it.
  private final ReentrantLock turn = new ReentrantLock(true);

  CommitLog(BlobStore store, DatasetName name) {
    entries = CommitFolder.log(store, name);
    checkpoints = CommitFolder.checkpoints(store, name);
    known = Dataset.absent(name, 0);
  }

  /// The dataset with every commit acknowledged before this call, by any process.
  Dataset newest() {
    Dataset start = known;
    Dataset dataset = start.version() == 0 ? catchUp(start) : start;
    for (int replayed = 1; ; replayed++) {
      Optional<Commit> next = entries.find(dataset.version() + 1);
      if (next.isEmpty()) {
        return remember(dataset);
      }
      dataset = apply(dataset, next.get());
      if (replayed == CHECKPOINT_INTERVAL) {
        dataset = catchUp(dataset);
      }
    }
  }

  /// Skips to the last checkpoint, and replays up to the last entry listed. A lost entry is thus an
  /// error, where a probe would take it for the end of the log.
  private Dataset catchUp(Dataset from) {
    Dataset dataset = from;
    long checkpoint = checkpoints.lastVersion();
    if (checkpoint > from.version()) {
      dataset = apply(Dataset.absent(from.name(), 0), checkpoints.get(checkpoint));
    }
    long last = entries.lastVersion();
    while (dataset.version() < last) {
      dataset = apply(dataset, entries.get(dataset.version() + 1));
    }
    return dataset;
  }

  <T extends @Nullable Object> T update(Function<Transaction, T> work) {
    turn.lock();
    try {
      for (int race = 1; race <= MAX_RACES; race++) {
        Dataset base = newest();
        Transaction transaction = new Transaction(base);
        T result = work.apply(transaction);
        if (transaction.changes().isEmpty() || commit(base, transaction.changes())) {
          return result;
        }
        pause(race);
      }
      throw new FreshetException(
          Reason.RATE_LIMIT_EXCEEDED,
          "Exceeded rate limits: too many concurrent writes to dataset " + known.name());
    } finally {
      turn.unlock();
    }
  }

  private boolean commit(Dataset base, List<Change> changes) {
    if (Thread.currentThread().isInterrupted()) {
      throw new FreshetException(Reason.STOPPED, "The write was cancelled before its commit");
    }
    String id = UUID.randomUUID().toString();
    Commit commit =
        new Commit(base.name(), base.version() + 1, id, Instant.now().toEpochMilli(), changes);
    if (!claim(commit)) {
      return false;
    }
    Dataset committed = apply(base, commit);
    remember(committed);
    if (commit.version() % CHECKPOINT_INTERVAL == 0) {
      checkpoint(committed, commit);
    }
    return true;
  }

  /// Returns whether the entry at the commit's number is this commit. A create that failed may have
  /// landed, or may yet, so the only safe move is to try that number until some entry is there.
  private boolean claim(Commit commit) {
    boolean interrupted = false;
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          return entries.createIfAbsent(commit)
              || entries.get(commit.version()).id().equals(commit.id());
        } catch (UncheckedIOException e) {
          if (attempt == MAX_STORE_FAILURES) {
            throw new FreshetException(
                Reason.BACKEND_ERROR,
                "The store failed, and the write to %s may or may not have been committed: %s"
                    .formatted(commit.dataset(), e.getMessage()),
                e);
          }
          // An interrupt would fail every further attempt, so it waits until the outcome is known.
          interrupted |= Thread.interrupted();
          pause(attempt);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void checkpoint(Dataset dataset, Commit last) {
    try {
      checkpoints.createIfAbsent(
          new Commit(
              dataset.name(), last.version(), last.id(), last.timeMillis(), dataset.asChanges()));
    } catch (UncheckedIOException e) {
      // The commit stands, and readers only replay more.
      LOG.warn("Could not write checkpoint {} of {}", last.version(), dataset.name(), e);
    }
  }

  private synchronized Dataset remember(Dataset dataset) {
    if (dataset.version() > known.version()) {
      known = dataset;
    }
    return known;
  }

  private static Dataset apply(Dataset dataset, Commit commit) {
    return dataset.apply(commit.changes(), commit.version());
  }

  private static void pause(int attempt) {
    long longest = Duration.ofMillis(Math.min(2L * attempt, MAX_PAUSE_MILLIS)).toNanos();
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest));
  }
}
