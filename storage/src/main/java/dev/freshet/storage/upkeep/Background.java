package dev.freshet.storage.upkeep;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs [Upkeep] for the datasets that this node owns: one thread compacts, and one cleans up.
public final class Background implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);

  /// Gathers the commits of a busy writer into one look at its tables.
  private static final Duration AFTER_COMMIT = Duration.ofMillis(100);

  /// Finds what other nodes have committed, what this one has come to own, and what a crash left.
  private static final Duration SWEEP_EVERY = Duration.ofSeconds(30);

  private static final Duration RELEASE_EVERY = Duration.ofMinutes(1);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration MAX_STOP = Duration.ofSeconds(30);

  private final Catalog catalog;
  private final Segments segments;
  private final Upkeep upkeep;
  private final Predicate<DatasetName> isOwned;
  private final Predicate<DatasetName> keepsOrder;
  private final ScheduledExecutorService compaction = thread("freshet-compaction");
  private final ScheduledExecutorService cleanUp = thread("freshet-clean-up");
  private final Set<DatasetName> owned = ConcurrentHashMap.newKeySet();
  private final Set<DatasetName> queued = ConcurrentHashMap.newKeySet();

  /// Starts nothing yet. A dataset for which `keepsOrder` holds is cleaned up, but never compacted.
  public Background(
      Catalog catalog,
      Segments segments,
      Upkeep upkeep,
      Predicate<DatasetName> isOwned,
      Predicate<DatasetName> keepsOrder) {
    this.catalog = catalog;
    this.segments = segments;
    this.upkeep = upkeep;
    this.isOwned = isOwned;
    this.keepsOrder = keepsOrder;
  }

  public void start() {
    catalog.onCommit(name -> wake(name, AFTER_COMMIT));
    repeat(() -> guarded("list the datasets", this::sweep), SWEEP_EVERY);
    repeat(this::cleanUp, TICK);
    repeat(() -> guarded("release deleted files", segments::releaseDeleted), RELEASE_EVERY);
  }

  /// Stops the steps under way, and waits for them.
  @Override
  public void close() {
    compaction.shutdownNow();
    cleanUp.shutdownNow();
    try {
      if (!compaction.awaitTermination(MAX_STOP.toMillis(), MILLISECONDS)
          || !cleanUp.awaitTermination(MAX_STOP.toMillis(), MILLISECONDS)) {
        LOG.warn("Compaction or clean-up is still waiting for the store");
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void sweep() {
    catalog.everCreated().forEach(name -> wake(name, Duration.ZERO));
    owned.removeIf(isOwned.negate());
    upkeep.keepOnly(owned);
  }

  private void wake(DatasetName name, Duration delay) {
    if (!isOwned.test(name)) {
      return;
    }
    owned.add(name);
    if (!keepsOrder.test(name) && queued.add(name)) {
      Runnable work = () -> guarded("compact " + name, () -> compact(name));
      var _ = compaction.schedule(work, delay.toMillis(), MILLISECONDS);
    }
  }

  private void compact(DatasetName name) {
    queued.remove(name);
    if (upkeep.compact(name)) {
      wake(name, Duration.ZERO);
    }
  }

  private void cleanUp() {
    for (DatasetName name : owned) {
      if (!cleanUp.isShutdown()) {
        guarded("clean up " + name, () -> upkeep.cleanUp(name));
      }
    }
  }

  private void repeat(Runnable work, Duration every) {
    var _ = cleanUp.scheduleWithFixedDelay(work, TICK.toMillis(), every.toMillis(), MILLISECONDS);
  }

  /// Whatever fails is tried again when it is next due, so nothing may end the schedule.
  private void guarded(String task, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error failure) {
      if (!compaction.isShutdown()) {
        LOG.warn("Could not {}: {}", task, failure.toString());
      }
    }
  }

  private static ScheduledExecutorService thread(String name) {
    return new ScheduledThreadPoolExecutor(
        1,
        Thread.ofPlatform().name(name).daemon().factory(),
        new ThreadPoolExecutor.DiscardPolicy());
  }
}
