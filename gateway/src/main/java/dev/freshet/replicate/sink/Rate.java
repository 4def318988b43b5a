package dev.freshet.replicate.sink;

import java.time.Duration;

/// Rows a second, over the last few seconds.
public final class Rate {
  private static final long WINDOW_NANOS = Duration.ofSeconds(2).toNanos();

  private long start = System.nanoTime();
  private long rows;
  private double last;

  public double after(long moreRows) {
    rows += moreRows;
    long now = System.nanoTime();
    if (now - start >= WINDOW_NANOS) {
      last = Math.round(rows * 1e10 / (now - start)) / 10.0;
      start = now;
      rows = 0;
    }
    return last;
  }
}
