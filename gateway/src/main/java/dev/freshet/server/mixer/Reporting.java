package dev.freshet.server.mixer;

import java.time.Duration;

/// What a client wants to hear before the exact rows.
///
/// @param partials whether to send partial results, where the plan has them, in place of progress
/// @param interval the least time between two reports
public record Reporting(boolean progress, boolean partials, Duration interval) {
  public static final Reporting NONE = new Reporting(false, false, Duration.ZERO);
}
