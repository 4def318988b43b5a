package dev.freshet.engine.function;

import dev.freshet.storage.type.Longs;
import java.time.Instant;
import java.time.ZoneId;

/// What a statement's functions may depend on besides their arguments.
///
/// @param timeZone the id of the default time zone
/// @param startMicros the TIMESTAMP that CURRENT_TIMESTAMP gives throughout the statement
public record Environment(String timeZone, long startMicros) {
  public static Environment of(ZoneId zone, Instant start) {
    return new Environment(zone.getId(), Longs.unbox(start));
  }

  public ZoneId zone() {
    return ZoneId.of(timeZone);
  }
}
