package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.vector.FlatVector;
import java.util.function.BinaryOperator;

/// INT64 arithmetic. NUMERIC shares the loops, which say whether every result surely fits.
final class IntegerKernels {
  private IntegerKernels() {}

  static FlatVector add(Invocation call) {
    long[] out = Results.newLongs(call);
    return addFits(call.longs(0), call.longs(1), out, call.size())
        ? Results.of(call, INT64, out)
        : exactly(call, "+", Math::addExact);
  }

  static FlatVector subtract(Invocation call) {
    long[] out = Results.newLongs(call);
    return subtractFits(call.longs(0), call.longs(1), out, call.size())
        ? Results.of(call, INT64, out)
        : exactly(call, "-", Math::subtractExact);
  }

  static FlatVector multiply(Invocation call) {
    long[] left = call.longs(0);
    long[] right = call.longs(1);
    long[] out = Results.newLongs(call);
    if (!multiplyFits(left, right, out, call.size())) {
      // Hashes and generators multiply near the limit on every row, so this too must be quick.
      for (int row = 0; row < call.size(); row++) {
        if (Math.multiplyHigh(left[row], right[row]) != out[row] >> 63) {
          call.fail(row, overflow(left[row], "*", right[row]));
        }
      }
    }
    return Results.of(call, INT64, out);
  }

  static FlatVector negate(Invocation call) {
    long[] values = call.longs(0);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = -values[row];
      if (values[row] == Long.MIN_VALUE) {
        call.fail(row, "int64 overflow: -(" + Long.MIN_VALUE + ")");
      }
    }
    return Results.of(call, INT64, out);
  }

  static FlatVector abs(Invocation call) {
    long[] values = call.longs(0);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = Math.abs(values[row]);
      if (out[row] < 0) {
        call.fail(row, "int64 overflow: ABS(" + Long.MIN_VALUE + ")");
      }
    }
    return Results.of(call, INT64, out);
  }

  static FlatVector quotient(Invocation call) {
    long[] left = call.longs(0);
    long[] right = call.longs(1);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = right[row] == 0 ? 0 : left[row] / right[row];
      if (right[row] == 0 && !call.isNull(row)) {
        call.fail(row, "division by zero: " + left[row] + " / 0");
      } else if (left[row] == Long.MIN_VALUE && right[row] == -1) {
        call.fail(row, overflow(left[row], "/", -1));
      }
    }
    return Results.of(call, INT64, out);
  }

  static FlatVector remainder(Invocation call) {
    long[] left = call.longs(0);
    long[] right = call.longs(1);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = right[row] == 0 ? 0 : left[row] % right[row];
      if (right[row] == 0 && !call.isNull(row)) {
        call.fail(row, "division by zero: MOD(" + left[row] + ", 0)");
      }
    }
    return Results.of(call, INT64, out);
  }

  static boolean addFits(long[] left, long[] right, long[] out, int size) {
    long overflows = 0;
    for (int row = 0; row < size; row++) {
      long a = left[row];
      long b = right[row];
      long sum = a + b;
      out[row] = sum;
      overflows |= (a ^ sum) & (b ^ sum);
    }
    return overflows >= 0;
  }

  static boolean subtractFits(long[] left, long[] right, long[] out, int size) {
    long overflows = 0;
    for (int row = 0; row < size; row++) {
      long a = left[row];
      long b = right[row];
      long difference = a - b;
      out[row] = difference;
      overflows |= (a ^ b) & (a ^ difference);
    }
    return overflows >= 0;
  }

  static boolean multiplyFits(long[] left, long[] right, long[] out, int size) {
    long leftMagnitudes = 0;
    long rightMagnitudes = 0;
    for (int row = 0; row < size; row++) {
      long a = left[row];
      long b = right[row];
      out[row] = a * b;
      leftMagnitudes |= magnitude(a);
      rightMagnitudes |= magnitude(b);
    }
    return productFits(leftMagnitudes, rightMagnitudes);
  }

  /// A value's bits without its sign. The OR of these bounds a whole batch.
  static long magnitude(long value) {
    return value ^ (value >> 63);
  }

  /// Whether values with these magnitudes have a product of at most 2^62.
  static boolean productFits(long leftMagnitudes, long rightMagnitudes) {
    return Long.numberOfLeadingZeros(leftMagnitudes) + Long.numberOfLeadingZeros(rightMagnitudes)
        >= 2 * Long.SIZE - 62;
  }

  /// The quotient by a positive divisor, rounded half away from zero.
  static long divideRounding(long dividend, long divisor) {
    long quotient = dividend / divisor;
    long remainder = Math.abs(dividend - quotient * divisor);
    return quotient + (remainder >= divisor - remainder ? Long.signum(dividend) : 0);
  }

  private static FlatVector exactly(Invocation call, String symbol, BinaryOperator<Long> exact) {
    return RowFunction.evaluate(
        call,
        INT64,
        row -> {
          try {
            return exact.apply(row.integer(0), row.integer(1));
          } catch (ArithmeticException _) {
            throw invalidQuery(overflow(row.integer(0), symbol, row.integer(1)));
          }
        });
  }

  private static String overflow(long left, String symbol, long right) {
    return "int64 overflow: " + left + " " + symbol + " " + right;
  }
}
