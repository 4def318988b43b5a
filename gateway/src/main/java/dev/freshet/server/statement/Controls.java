package dev.freshet.server.statement;

import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.session.Sessions;
import org.jspecify.annotations.Nullable;

/// What a job asks of its statements beyond their text.
///
/// @param dryRun whether to check and plan them, and do nothing
/// @param maximumBytesBilled the most bytes that they may process together
/// @param destination the table that takes a query's rows, in place of the client
/// @param session none unless they run in one
public record Controls(
    boolean dryRun,
    long maximumBytesBilled,
    @Nullable DestinationOptions destination,
    Sessions.@Nullable Choice session) {
  public static final long UNLIMITED = Long.MAX_VALUE;
  public static final Controls NONE = new Controls(false, UNLIMITED, null);

  public Controls(
      boolean dryRun, long maximumBytesBilled, @Nullable DestinationOptions destination) {
    this(dryRun, maximumBytesBilled, destination, null);
  }
}
