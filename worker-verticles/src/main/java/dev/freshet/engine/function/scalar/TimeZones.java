package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.Longs.MICROS_PER_SECOND;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ValueText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/// A call's time zone: an argument if the call has that many, and otherwise the default.
final class TimeZones {
  private final ZoneId defaultZone;
  private final int argument;
  private final Compiled<ZoneId> named;

  TimeZones(ZoneId defaultZone, int argument) {
    this.defaultZone = defaultZone.normalized();
    this.argument = argument;
    this.named = new Compiled<>(argument, ValueText::zone);
  }

  TimeZones(CallSite site, int argument) {
    this(site.environment().zone(), argument);
  }

  ZoneId at(Row row) {
    return row.has(argument) ? named.at(row) : defaultZone;
  }

  /// What the zone's clocks show at each instant, as DATETIME's microseconds.
  long[] toLocal(Invocation call, long[] instants) {
    return shift(call, instants, true);
  }

  /// When the zone's clocks show each time. One that is skipped or repeated is read by the offset
  /// that held before the change.
  long[] toInstants(Invocation call, long[] locals) {
    return shift(call, locals, false);
  }

  private long[] shift(Invocation call, long[] values, boolean toLocal) {
    if (argument >= call.arguments().size() && defaultZone.equals(ZoneOffset.UTC)) {
      return values;
    }
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      try {
        out[row] = call.isNull(row) ? 0 : shift(values[row], at(new Row(call, row)), toLocal);
      } catch (FreshetException failure) {
        out[row] = 0;
        call.fail(row, failure);
      }
    }
    return out;
  }

  private static long shift(long micros, ZoneId zone, boolean toLocal) {
    Instant instant = Longs.instant(micros);
    return toLocal
        ? micros + zone.getRules().getOffset(instant).getTotalSeconds() * MICROS_PER_SECOND
        : Longs.unbox(LocalDateTime.ofInstant(instant, ZoneOffset.UTC).atZone(zone).toInstant());
  }
}
