package dev.freshet.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// The splits that a lane has read since it last said so, and when it next must.
final class SplitTally {
  /// Where splits may run again, a lane's delta is at most this old, so little is lost with it.
  private static final long MAX_DELTA_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /// Some twenty times what it costs to send, merge and regroup a row of state.
  private static final long PAUSE_NANOS_PER_ROW = 2000;

  /// An estimate needs ten deltas for its bounds, so a young lane reports sooner than it is asked
  /// to: after an eighth of its age, though not so often that a short query pays for it.
  private static final int AGE_PER_PAUSE = 8;

  private static final long MIN_EARLY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long NEVER = -1;

  private final boolean rerunnable;
  private final boolean isWatched;
  private final long intervalNanos;
  private final long startNanos = System.nanoTime();
  private List<Integer> splits = new ArrayList<>();
  private long dueNanos = System.nanoTime();

  /// `reportNanos` is the interval that the client wants, or -1 if it wants no reports.
  SplitTally(long reportNanos, boolean rerunnable) {
    this.rerunnable = rerunnable;
    this.isWatched = reportNanos != NEVER;
    if (reportNanos == NEVER) {
      intervalNanos = rerunnable ? MAX_DELTA_NANOS : NEVER;
      dueNanos += MAX_DELTA_NANOS;
    } else {
      intervalNanos = rerunnable ? Math.min(reportNanos, MAX_DELTA_NANOS) : reportNanos;
    }
  }

  /// Adds splits that have just ended, and returns whether to report now. The mixer holds rows that
  /// left early until it hears which splits they are of, so `rowsHaveLeft` cuts the wait short.
  boolean add(List<Integer> whole, boolean rowsHaveLeft) {
    return splits.addAll(whole)
        && intervalNanos != NEVER
        && (System.nanoTime() - dueNanos >= 0 || (rerunnable && rowsHaveLeft));
  }

  /// Whether a lane with nothing to read must report: its feed will not end until it has.
  boolean isOwed() {
    return rerunnable && !splits.isEmpty();
  }

  /// Takes the splits to report. A large delta puts off the next, since its state is built anew.
  List<Integer> take(long rowsInDelta) {
    List<Integer> taken = splits;
    splits = new ArrayList<>();
    long now = System.nanoTime();
    long early = Math.max(MIN_EARLY_PAUSE_NANOS, (now - startNanos) / AGE_PER_PAUSE);
    long pause = isWatched ? Math.min(intervalNanos, early) : intervalNanos;
    dueNanos = now + Math.max(pause, rowsInDelta * PAUSE_NANOS_PER_ROW);
    return taken;
  }
}
