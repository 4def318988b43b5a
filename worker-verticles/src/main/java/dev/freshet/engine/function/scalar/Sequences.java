package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The arrays that run from a start to an end by a step.
final class Sequences {
  private Sequences() {}

  /// INT64, or dates and times with a step of fixed length.
  static FlatVector ofLongs(Invocation call, ScalarType type, long unit) {
    int size = call.size();
    long[] firsts = call.longs(0);
    long[] steps = steps(call);
    int[] starts = call.allocator().ints(size);
    int[] ends = call.allocator().ints(size);
    int total = 0;
    for (int row = 0; row < size; row++) {
      starts[row] = total;
      try {
        total += call.isNull(row) ? 0 : count(new Row(call, row), steps[row], unit);
      } catch (FreshetException failure) {
        call.fail(row, failure);
      }
      ends[row] = total;
      HeapLimits.checkBatchBytes((long) Long.BYTES * total);
    }
    long[] values = call.allocator().longs(total);
    for (int row = 0; row < size; row++) {
      long value = firsts[row];
      long step = steps[row] * unit;
      for (int at = starts[row], end = ends[row]; at < end; at++, value += step) {
        values[at] = value;
      }
    }
    LongVector elements = new LongVector(type, total, values, null);
    return new ArrayVector(new ArrayType(type), size, elements, starts, ends, null);
  }

  static Kernel ofDates(CallSite site) {
    if (site.argumentTypes().size() == 2) {
      return call -> ofLongs(call, DATE, 1);
    }
    DatePart part = CalendarKernels.step(site, 3, "GENERATE_DATE_ARRAY", DATE);
    return part.months() == 0
        ? call -> ofLongs(call, DATE, part.micros() / MICROS_PER_DAY)
        : call -> RowFunction.evaluate(call, site.resultType(), r -> ofMonths(r, part.months()));
  }

  static Kernel ofTimestamps(CallSite site) {
    DatePart part = CalendarKernels.step(site, 3, "GENERATE_TIMESTAMP_ARRAY", TIMESTAMP);
    return call -> ofLongs(call, TIMESTAMP, part.micros());
  }

  static List<BigDecimal> ofDecimals(Row row) {
    BigDecimal last = row.decimal(1);
    BigDecimal step = row.has(2) ? row.decimal(2) : BigDecimal.ONE;
    int direction = direction(step.signum());
    checkCount(row, last.subtract(row.decimal(0)).doubleValue() / step.doubleValue());
    return Stream.iterate(row.decimal(0), x -> x.compareTo(last) != direction, x -> x.add(step))
        .toList();
  }

  static List<Double> ofFloats(Row row) {
    double first = (Double) row.value(0);
    double last = (Double) row.value(1);
    double step = row.has(2) ? (Double) row.value(2) : 1;
    if (Double.isNaN(first) || Double.isNaN(last) || !Double.isFinite(step)) {
      throw invalidQuery("Sequence start, end and step cannot be NaN, nor the step infinite.");
    }
    int direction = direction((int) Math.signum(step));
    checkCount(row, (last - first) / step);
    List<Double> values = new ArrayList<>();
    for (double x = first; direction > 0 ? x <= last : x >= last; x += step) {
      checkCount(row, values.size()); // A step may be too small to move so large a value.
      values.add(x);
    }
    return values;
  }

  /// Each date is a step from the one before, so a day cut short by February stays short.
  private static List<LocalDate> ofMonths(Row row, int months) {
    LocalDate last = (LocalDate) row.value(1);
    int direction = direction(Long.signum(row.integer(2)));
    long step = (long) Math.clamp(row.integer(2), -1_000_000, 1_000_000) * months;
    return Stream.iterate(
            (LocalDate) row.value(0),
            date -> Integer.signum(date.compareTo(last)) != direction,
            date -> date.plusMonths(step))
        .toList();
  }

  private static long[] steps(Invocation call) {
    return call.arguments().size() > 2 ? call.longs(2) : Results.repeated(call, INT64, 1).values();
  }

  private static int count(Row row, long step, long unit) {
    long first = row.integer(0);
    long last = row.integer(1);
    int direction = direction(Long.signum(step));
    if (Long.compare(first, last) == direction) {
      return 0;
    }
    // Unsigned, because the distance and the step's size may each need all 64 bits.
    long units = Long.divideUnsigned((last - first) * direction, unit);
    long strides = Long.divideUnsigned(units, Math.abs(step));
    checkCount(row, strides < 0 ? Double.POSITIVE_INFINITY : (double) strides);
    return (int) strides + 1;
  }

  private static int direction(int signOfStep) {
    if (signOfStep == 0) {
      throw invalidQuery("Sequence step cannot be 0.");
    }
    return signOfStep;
  }

  private static void checkCount(Row row, double strides) {
    boolean isBoxed = Decimals.isDecimal(row.type(0)) || row.type(0) == FLOAT64;
    int limit = isBoxed ? Limits.MAX_GENERATED_FRACTIONS : Limits.MAX_GENERATED_ELEMENTS;
    if (strides >= limit) {
      throw invalidQuery(
          "The sequence from %s to %s produced too many elements: the limit is %s"
              .formatted(row.shown(0), row.shown(1), limit));
    }
  }
}
