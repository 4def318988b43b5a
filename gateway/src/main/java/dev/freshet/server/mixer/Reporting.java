package dev.freshet.server.mixer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// What a client wants to hear before the exact rows.
///
/// @param partials whether to send partial results, where the plan has them, in place of progress
/// @param interval the least time between two reports
/// @param seed decides the order of the splits, and so what the partials are made of
/// @param kept for a live query, where its splits' state is found and left
public record Reporting(
    boolean progress, boolean partials, Duration interval, long seed, @Nullable KeptStates kept) {
  public static final Reporting NONE = new Reporting(false, false, Duration.ZERO, 0);

  public Reporting(boolean progress, boolean partials, Duration interval, long seed) {
    this(progress, partials, interval, seed, null);
  }

  /// The exact rows of a brief query would come on the heels of any report, so it makes none,
  /// unless the client wants all that there can be.
  Reporting ofBriefQuery() {
    return interval.isZero() ? this : new Reporting(false, false, interval, seed, kept);
  }

  public Reporting keeping(KeptStates states) {
    return new Reporting(progress, partials, interval, seed, states);
  }
}
