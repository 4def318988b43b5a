package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import java.util.function.Function;

/// Conversions among DATE, TIME, DATETIME and TIMESTAMP, all by way of local microseconds.
final class TemporalCasts {
  private TemporalCasts() {}

  static Kernel kernel(ScalarType to, TimeZones zones) {
    return call ->
        call.argument(0).type() == to
            ? call.argument(0)
            : fromLocal(call, local(call, 0, zones), to, zones);
  }

  /// An argument as the clock shows it.
  static long[] local(Invocation call, int argument, TimeZones zones) {
    Type type = call.argument(argument).type();
    return type == TIMESTAMP ? zones.toLocal(call, call.longs(argument)) : micros(call, argument);
  }

  /// An argument in microseconds, where a DATE is its midnight.
  static long[] micros(Invocation call, int argument) {
    long[] values = call.longs(argument);
    if (call.argument(argument).type() != DATE) {
      return values;
    }
    int size = call.size();
    long[] out = Results.newLongs(call);
    for (int row = 0; row < size; row++) {
      out[row] = values[row] * MICROS_PER_DAY;
    }
    return out;
  }

  static FlatVector fromLocal(Invocation call, long[] local, ScalarType to, TimeZones zones) {
    if (to == DATETIME || to == TIMESTAMP) {
      return inRange(call, to, to == DATETIME ? local : zones.toInstants(call, local));
    }
    int size = call.size();
    long[] out = Results.newLongs(call);
    for (int row = 0; row < size; row++) {
      long day = Math.floorDiv(local[row], MICROS_PER_DAY);
      out[row] = to == DATE ? day : local[row] - day * MICROS_PER_DAY;
    }
    return inRange(call, to, out);
  }

  /// These values, with each that lies outside the years 1 to 9999 failed.
  static FlatVector inRange(Invocation call, ScalarType type, long[] values) {
    return inRange(
        call, type, values, _ -> type + " value is out of range: years go from 1 to 9999");
  }

  static FlatVector inRange(
      Invocation call, ScalarType type, long[] values, Function<Row, String> message) {
    int size = call.size();
    long least = type == DATE ? Longs.MIN_DAY : Longs.MIN_MICROS;
    long most = type == DATE ? Longs.MAX_DAY : Longs.MAX_MICROS;
    long outside = 0;
    for (int row = 0; row < size; row++) {
      outside |= (values[row] - least) | (most - values[row]);
    }
    if (outside >= 0) {
      return Results.of(call, type, values);
    }
    long[] out = Results.newLongs(call);
    for (int row = 0; row < size; row++) {
      out[row] = Math.clamp(values[row], least, most);
      if (out[row] != values[row] && !call.isNull(row)) {
        call.fail(row, message.apply(new Row(call, row)));
      }
    }
    return Results.of(call, type, out);
  }
}
