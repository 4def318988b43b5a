package dev.freshet.server.history;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Moves this gateway's changes to the store, on a thread that no job waits for.
final class JournalWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JournalWriter.class);
  private static final long PERIOD_MILLIS = 250;
  private static final Duration TIDY_PERIOD = Duration.ofHours(1);

  private final Journal journal;
  private final JobIndex index;
  private final Runnable writeResults;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("freshet-job-records").daemon().factory());
  private final AtomicInteger filesSinceTidy = new AtomicInteger();
  private boolean failing;

  JournalWriter(Journal journal, JobIndex index, Runnable writeResults) {
    this.journal = journal;
    this.index = index;
    this.writeResults = writeResults;
  }

  void start() {
    var _ =
        thread.scheduleWithFixedDelay(
            () -> attempt(this::step), PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    var _ =
        thread.scheduleWithFixedDelay(
            () -> attempt(journal::tidy), 0, TIDY_PERIOD.toMillis(), TimeUnit.MILLISECONDS);
  }

  /// Returns once every change so far is durable.
  synchronized void flush() {
    List<Entry> entries = index.unwritten();
    writeResults.run(); // First, so that no stored record names a result that is not stored.
    if (!entries.isEmpty()) {
      journal.write(entries);
      index.markWritten(entries);
      filesSinceTidy.incrementAndGet();
    }
  }

  private void step() {
    flush();
    if (filesSinceTidy.get() >= Journal.MAX_SMALL_FILES) {
      filesSinceTidy.set(0);
      journal.tidy();
    }
  }

  private void attempt(Runnable work) {
    try {
      work.run();
      failing = false;
    } catch (RuntimeException | OutOfMemoryError failure) {
      if (!failing) {
        LOG.warn("Cannot store job records; they wait in memory: {}", failure.toString());
      }
      failing = true;
    }
  }

  @Override
  public void close() {
    thread.close();
    attempt(this::flush);
  }
}
