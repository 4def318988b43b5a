package dev.freshet.storage.catalog;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The head of one dataset's log. Whoever creates entry n + 1 has committed on top of version n.
final class CommitLog {
  static final int CHECKPOINT_INTERVAL = 100;

  private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);
  private static final int MAX_RACES = 100;
  private static final int MAX_STORE_FAILURES = 5;
  private static final long MAX_PAUSE_MILLIS = 50;
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final int MAX_VERSIONS_LISTED = 1_000;

  private final History history;
  private final CommitFolder entries;
  private final InstantSource clock;
  private final Executor background;
  private final RecentChanges recent = new RecentChanges();
  private volatile Dataset known;

  /// Spares this process's writers from racing each other. Safety does not rest on it.
  private final ReentrantLock turn = new ReentrantLock(true);

  CommitLog(History history, InstantSource clock, Executor background) {
    this.history = history;
    this.entries = history.entries();
    this.clock = clock;
    this.background = background;
    this.known = Dataset.empty(history.name());
  }

  History history() {
    return history;
  }

  /// The dataset with every commit acknowledged before this call, by any process.
  Dataset newest() {
    Dataset start = known;
    Map<Long, List<TableChange>> effects = new HashMap<>();
    Optional<Dataset> probed =
        start.version() == 0
            ? Optional.empty()
            : history.reading(start.version(), () -> probe(start, effects));
    if (probed.isEmpty() || effects.size() == CHECKPOINT_INTERVAL) {
      return remember(reload());
    }
    effects.forEach(recent::add);
    return remember(probed.get());
  }

  /// Follows the log to its end, or until a checkpoint would be quicker.
  private Dataset probe(Dataset start, Map<Long, List<TableChange>> effects) {
    Dataset dataset = start;
    while (effects.size() < CHECKPOINT_INTERVAL) {
      long version = dataset.version() + 1;
      Optional<Commit> next = entries.find(version);
      if (next.isEmpty()) {
        break;
      }
      dataset = dataset.apply(next.get(), changes -> effects.put(version, changes));
    }
    return dataset;
  }

  /// Starts at the last checkpoint. The first time, it lists the log, so that a lost entry is an
  /// error where a probe would take it for the end. A busy log is too long to list every time.
  private Dataset reload() {
    for (int race = 1; race <= MAX_RACES; race++) {
      long start = history.starts().getLast();
      Optional<Dataset> loaded =
          history.reading(
              start,
              () -> {
                long listed = known.version() == 0 ? entries.lastVersion() : 0;
                Dataset dataset = history.load(start);
                while (true) {
                  long version = dataset.version() + 1;
                  Commit next =
                      version <= listed ? entries.get(version) : entries.find(version).orElse(null);
                  if (next == null) {
                    return dataset;
                  }
                  dataset = dataset.apply(next, _ -> {});
                }
              });
      if (loaded.isPresent()) {
        return loaded.get();
      }
    }
    throw tooBusy();
  }

  Optional<List<TableChange>> changes(long from, long to) {
    if (to - from > MAX_VERSIONS_LISTED || from > to) {
      return Optional.empty();
    }
    return recent.between(from, to).or(() -> history.changes(from, to));
  }

  <T extends @Nullable Object> T update(Function<Transaction, T> work, Runnable committed) {
    turn.lock();
    try {
      for (int race = 1; race <= MAX_RACES; race++) {
        Dataset base = newest();
        long now = Math.max(nextMillis(), base.timeMillis());
        Transaction transaction = new Transaction(base, now, from -> changes(from, base.version()));
        T result = work.apply(transaction);
        Commit commit = transaction.toCommit();
        if (commit == null) {
          return result;
        }
        if (claim(commit)) {
          recent.add(commit.version(), transaction.draft().effects());
          publish(base.next(commit, transaction.draft()));
          committed.run();
          awaitMillis(now);
          return result;
        }
        pause(race);
      }
      throw tooBusy();
    } finally {
      turn.unlock();
    }
  }

  /// A commit's time lies between its start and its acknowledgement, though it is in milliseconds
  /// and users' times are finer. So it is rounded up, and then waited for.
  private long nextMillis() {
    return clock.instant().plusNanos(NANOS_PER_MILLI - 1).toEpochMilli();
  }

  private void awaitMillis(long millis) {
    // If it is further off, that is another node's clock, and no reason to wait.
    if (millis - clock.millis() == 1) {
      LockSupport.parkNanos(NANOS_PER_MILLI);
    }
  }

  /// Returns whether the entry at the commit's number is this commit. A create that failed may have
  /// landed, or may yet, so the only safe move is to try that number until some entry is there.
  private boolean claim(Commit commit) {
    if (Thread.currentThread().isInterrupted()) {
      throw new FreshetException(Reason.STOPPED, "The write was cancelled before its commit");
    }
    boolean interrupted = false;
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          return create(commit);
        } catch (UncheckedIOException e) {
          if (attempt == MAX_STORE_FAILURES) {
            throw unknownOutcome(e);
          }
          // An interrupt would fail every further attempt, so it waits until the outcome is known.
          interrupted |= Thread.interrupted();
          pause(attempt);
        } catch (FreshetException e) {
          throw unknownOutcome(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean create(Commit commit) {
    long version = commit.version();
    Optional<String> winner =
        history.reading(
            version - 1,
            () -> entries.createIfAbsent(commit) ? commit.id() : entries.get(version).id());
    // Below the floor, a number is free again, and only a later version knows who had it first.
    return winner
        .or(() -> newest().idOf(version))
        .orElseThrow(() -> new FreshetException(Reason.BACKEND_ERROR, "the log has moved on"))
        .equals(commit.id());
  }

  private void publish(Dataset committed) {
    remember(committed);
    if (committed.version() % CHECKPOINT_INTERVAL == 0) {
      background.execute(() -> checkpoint(committed));
    }
  }

  private void checkpoint(Dataset dataset) {
    try {
      history.checkpoints().createIfAbsent(dataset.asCheckpoint());
    } catch (UncheckedIOException e) {
      // The commit stands, and readers only replay more.
      LOG.warn("Could not write checkpoint {} of {}", dataset.version(), dataset.name(), e);
    }
  }

  private synchronized Dataset remember(Dataset dataset) {
    if (dataset.version() > known.version()) {
      known = dataset;
    }
    return known;
  }

  private FreshetException tooBusy() {
    return new FreshetException(
        Reason.RATE_LIMIT_EXCEEDED,
        "Exceeded rate limits: too many concurrent writes to dataset " + history.name());
  }

  private FreshetException unknownOutcome(RuntimeException cause) {
    return new FreshetException(
        Reason.BACKEND_ERROR,
        "The store failed, and the write to %s may or may not have been committed: %s"
            .formatted(history.name(), cause.getMessage()),
        cause);
  }

  private static void pause(int attempt) {
    long longest = Duration.ofMillis(Math.min(2L * attempt, MAX_PAUSE_MILLIS)).toNanos();
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest));
  }
}
