package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// Casts among BOOL and the numbers. Those that lose a fraction round half away from zero.
final class NumberCasts {
  private static final int MAX_INTEGER_LENGTH = String.valueOf(Long.MIN_VALUE).length();

  private NumberCasts() {}

  static FlatVector toBool(Invocation call) {
    int size = call.size();
    long[] values = call.longs(0);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < size; row++) {
      out[row] = Comparisons.equalBit(values[row], 0) ^ 1;
    }
    return Results.of(call, BOOL, out);
  }

  static FlatVector toInteger(Invocation call) {
    return switch (call.argument(0)) {
      case DoubleVector doubles -> floatToInteger(call, doubles.values());
      case DecimalVector decimals when decimals.high() == null -> {
        long one = Decimals.powerOfTen(decimals.scale());
        long[] out = Results.newLongs(call);
        for (int row = 0; row < call.size(); row++) {
          out[row] = IntegerKernels.divideRounding(decimals.low()[row], one);
        }
        yield Results.of(call, INT64, out);
      }
      case DecimalVector _, BytesVector _ ->
          RowFunction.evaluate(call, INT64, NumberCasts::wideToInteger);
      default -> Results.of(call, INT64, call.longs(0));
    };
  }

  static FlatVector toFloat(Invocation call) {
    if (call.argument(0) instanceof BytesVector) {
      return RowFunction.evaluate(call, FLOAT64, row -> row.decimal(0).doubleValue());
    }
    if (!(call.argument(0) instanceof DecimalVector decimals)) {
      return Results.of(call, FloatKernels.argument(call, 0));
    }
    int size = call.size();
    long[] values = decimals.low();
    double one = (double) Decimals.powerOfTen(decimals.scale());
    double[] out = Results.newDoubles(call);
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      out[row] = (double) values[row] / one;
      magnitudes |= IntegerKernels.magnitude(values[row]);
    }
    // The division rounds correctly if a double held the integer exactly.
    return decimals.high() == null && magnitudes < 1L << 53
        ? Results.of(call, out)
        : RowFunction.evaluate(call, FLOAT64, row -> row.decimal(0).doubleValue());
  }

  static FlatVector toDecimal(Invocation call) {
    if (call.argument(0) instanceof BytesVector) {
      return RowFunction.evaluate(call, NUMERIC, row -> decimal(row, NUMERIC));
    }
    if (!(call.argument(0) instanceof DoubleVector doubles)) {
      return DecimalVector.narrow(call.size(), 0, call.longs(0), null);
    }
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      double value = call.isNull(row) ? 0 : doubles.values()[row];
      double scaled = Rounding.scaled(value, Decimals.SCALE, RoundingMode.HALF_UP);
      if (Double.isNaN(scaled)) {
        return RowFunction.evaluate(call, NUMERIC, each -> decimal(each, NUMERIC));
      }
      out[row] = (long) scaled;
    }
    return DecimalVector.narrow(call.size(), Decimals.SCALE, out, null);
  }

  static FlatVector integerToString(Invocation call) {
    int size = call.size();
    long[] values = call.longs(0);
    HeapLimits.checkBatchBytes((long) size * MAX_INTEGER_LENGTH);
    byte[] data = call.allocator().bytes(size * MAX_INTEGER_LENGTH);
    int[] starts = call.allocator().ints(size);
    int[] ends = call.allocator().ints(size);
    int at = size * MAX_INTEGER_LENGTH;
    for (int row = size - 1; row >= 0; row--) {
      ends[row] = at;
      long rest = values[row];
      do {
        data[--at] = (byte) ('0' + Math.abs(rest % 10));
        rest /= 10;
      } while (rest != 0);
      if (values[row] < 0) {
        data[--at] = '-';
      }
      starts[row] = at;
    }
    return new BytesVector(STRING, size, data, starts, ends, null);
  }

  private static FlatVector floatToInteger(Invocation call, double[] values) {
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      double value = values[row];
      out[row] = (long) Rounding.halfAway(value);
      if (!Double.isFinite(value)) {
        call.fail(row, notFinite("an integer", new Row(call, row)));
      } else if (value < -0x1p63 || value >= 0x1p63) {
        call.fail(row, outOfRange("int64", new Row(call, row)));
      }
    }
    return Results.of(call, INT64, out);
  }

  private static long wideToInteger(Row row) {
    try {
      return row.decimal(0).setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException _) {
      throw outOfRange("int64", row);
    }
  }

  /// Any number as a NUMERIC or a BIGNUMERIC.
  static BigDecimal decimal(Row row, ScalarType to) {
    String target = to == NUMERIC ? "numeric" : "BIGNUMERIC";
    try {
      return Decimals.normalize(
          to,
          switch (row.value(0)) {
            case Double real -> new BigDecimal(real);
            case Long whole -> BigDecimal.valueOf(whole);
            default -> row.decimal(0);
          });
    } catch (NumberFormatException _) {
      throw notFinite(target, row);
    } catch (FreshetException _) {
      throw outOfRange(target, row);
    }
  }

  private static FreshetException notFinite(String target, Row row) {
    return invalidQuery(
        "Illegal conversion of non-finite floating point number to "
            + target
            + ": "
            + row.shown(0));
  }

  private static FreshetException outOfRange(String target, Row row) {
    return invalidQuery(target + " out of range: " + row.shown(0));
  }
}
