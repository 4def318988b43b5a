package dev.freshet.shard.owner;

import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.DatasetWriter;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Serves one dataset's queue, on one thread at a time. What arrives during a commit goes into the
/// next, so a lone request never waits for company and many share one write.
final class DatasetOwner {
  private static final Logger LOG = LoggerFactory.getLogger(DatasetOwner.class);
  private static final Duration PAUSE = Duration.ofMillis(10);

  /// Even if compaction never catches up, senders go on at this pace.
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  /// The dataset's compaction: how far it lags, and how to pause it until the result is run.
  record Compaction(DoubleSupplier backlog, Supplier<Runnable> pause) {}

  private final DatasetName name;
  private final DatasetWriter writer;
  private final Compaction compaction;
  private final BooleanSupplier isOwned;
  private final Executor threads;
  private final DatasetQueue queue = new DatasetQueue();
  private volatile boolean holdsNothing;

  DatasetOwner(
      DatasetName name,
      DatasetWriter writer,
      Compaction compaction,
      BooleanSupplier isOwned,
      Executor threads) {
    this.name = name;
    this.writer = writer;
    this.compaction = compaction;
    this.isOwned = isOwned;
    this.threads = threads;
  }

  void submit(ChangeRequest request, Consumer<Outcome> reply) {
    if (queue.add(request, reply)) {
      threads.execute(this::serve);
    }
  }

  void submit(DatasetQueue.Work work) {
    if (queue.add(work)) {
      threads.execute(this::serve);
    }
  }

  /// Whether it has neither work nor caches.
  boolean isSpent() {
    return queue.isIdle() && holdsNothing;
  }

  /// Frees the caches, once no thread serves the queue.
  void close() {
    writer.close();
  }

  private void serve() {
    while (queue.hasNext()) {
      try {
        if (queue.nextIsCommit()) {
          awaitCompaction();
        }
        switch (queue.take()) {
          case DatasetQueue.Commit group -> commit(group);
          case DatasetQueue.Hold hold -> hold(hold);
          case DatasetQueue.Tidy _ -> tidy();
        }
      } catch (Throwable failure) { // Whatever it is, the queue must still be served.
        LOG.warn("Could not look after {}", name, failure);
      }
    }
  }

  /// Slows senders while compaction lags. The group grows meanwhile, which also makes fewer files.
  private void awaitCompaction() throws InterruptedException {
    for (long left = LONGEST_WAIT.dividedBy(PAUSE);
        left > 0 && compaction.backlog().getAsDouble() > 1;
        left--) {
      Thread.sleep(PAUSE);
    }
  }

  private void commit(DatasetQueue.Commit group) {
    holdsNothing = false;
    List<Outcome> outcomes;
    try {
      outcomes = writer.commit(group.requests());
    } catch (Throwable failure) {
      FreshetException known = FreshetException.from(failure);
      if (known.reason() == Reason.INTERNAL_ERROR) {
        LOG.error("Could not commit rows to {}", name, failure);
      }
      outcomes = Collections.nCopies(group.requests().size(), Outcome.Failed.of(known));
    }
    for (int i = 0; i < outcomes.size(); i++) {
      group.replies().get(i).accept(outcomes.get(i));
    }
  }

  private void hold(DatasetQueue.Hold hold) throws InterruptedException {
    Runnable resume = compaction.pause().get();
    try {
      hold.begun().run();
      if (!hold.released().await(hold.atMost().toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.info("A statement held {} for {}; its changes go on", name, hold.atMost());
      }
    } finally {
      resume.run();
    }
  }

  private void tidy() {
    if (!isOwned.getAsBoolean()) {
      writer.close();
    }
    holdsNothing = writer.tidy();
  }
}
