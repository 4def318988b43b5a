package dev.freshet.server.mixer;

import java.util.Optional;
import java.util.function.Supplier;

/// Decides when a client hears of progress, and whether with a partial result.
final class Reporter {
  private final boolean enabled;
  private final boolean partials;
  private final long intervalNanos;
  private final int totalSplits;
  private long dueNanos = System.nanoTime();
  private int splitsReported;
  private boolean hasNewState;
  private boolean hasSentPartial;

  Reporter(Reporting reporting, boolean partials, int totalSplits) {
    this.enabled = reporting.progress() || reporting.partials();
    this.partials = partials;
    this.intervalNanos = reporting.interval().toNanos();
    this.totalSplits = totalSplits;
  }

  /// Notes that the state of this many more splits has been merged.
  void merged(int splits) {
    hasNewState |= partials && splits > 0;
  }

  /// The event to send now, if one is due. With every split read, the exact result is next.
  Optional<QueryEvent> poll(int splitsRead, Supplier<Optional<PartialResult>> partial) {
    if (!enabled || splitsRead == splitsReported || splitsRead == totalSplits) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    // The first partial does not wait its turn behind a report of progress.
    if (start - dueNanos < 0 && !(hasNewState && !hasSentPartial)) {
      return Optional.empty();
    }
    double progress = (double) splitsRead / totalSplits;
    Optional<PartialResult> result = hasNewState ? partial.get() : Optional.empty();
    hasSentPartial |= hasNewState;
    hasNewState = false;
    splitsReported = splitsRead;
    // However short the interval, partials leave the lane half its time for merging.
    long end = System.nanoTime();
    dueNanos = end + Math.max(intervalNanos, end - start);
    return Optional.of(
        result
            .<QueryEvent>map(each -> new QueryEvent.Partial(progress, each))
            .orElseGet(() -> new QueryEvent.Progress(progress)));
  }
}
