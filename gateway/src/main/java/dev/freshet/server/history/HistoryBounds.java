package dev.freshet.server.history;

import java.time.Duration;

/// How much history there is, over all projects. The records that changed longest ago go first.
public record HistoryBounds(Duration age, int jobs, long bytes) {
  public static final HistoryBounds USUAL =
      new HistoryBounds(
          Duration.ofDays(180), 20_000, Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16));
}
