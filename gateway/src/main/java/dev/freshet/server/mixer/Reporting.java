package dev.freshet.server.mixer;

import java.time.Duration;

/// What a client wants to hear before the exact rows.
///
/// @param partials whether to send partial results, where the plan has them, in place of progress
/// @param interval the least time between two reports
/// @param seed decides the order of the splits, and so what the partials are made of
public record Reporting(boolean progress, boolean partials, Duration interval, long seed) {
  public static final Reporting NONE = new Reporting(false, false, Duration.ZERO, 0);
}
