package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;

/// Decimal arithmetic: on scaled longs while a batch of NUMERIC fits in them, and otherwise
/// exactly.
final class DecimalKernels {
  /// The high half of 10^38. A value whose high half is nearer zero than this is in range.
  private static final long HIGH_LIMIT =
      BigInteger.TEN.pow(Decimals.PRECISION).shiftRight(Long.SIZE).longValueExact();

  private DecimalKernels() {}

  static FlatVector add(Invocation call) {
    LongPair pair = LongPair.of(call.argument(0), call.argument(1), call.allocator());
    long[] out = Results.newLongs(call);
    return pair != null && IntegerKernels.addFits(pair.left(), pair.right(), out, call.size())
        ? DecimalVector.narrow(call.size(), pair.scale(), out, null)
        : addWide(call, false);
  }

  static FlatVector subtract(Invocation call) {
    LongPair pair = LongPair.of(call.argument(0), call.argument(1), call.allocator());
    long[] out = Results.newLongs(call);
    return pair != null && IntegerKernels.subtractFits(pair.left(), pair.right(), out, call.size())
        ? DecimalVector.narrow(call.size(), pair.scale(), out, null)
        : addWide(call, true);
  }

  static FlatVector multiply(Invocation call) {
    if (isBig(call)) {
      return exactly(call, "*", BigDecimal::multiply);
    }
    int size = call.size();
    DecimalVector left = call.decimals(0);
    DecimalVector right = call.decimals(1);
    long[] out = Results.newLongs(call);
    if (left.high() != null
        || right.high() != null
        || !IntegerKernels.multiplyFits(left.low(), right.low(), out, size)) {
      return exactly(call, "*", BigDecimal::multiply);
    }
    int scale = left.scale() + right.scale();
    if (scale > Decimals.SCALE) {
      long excess = Decimals.powerOfTen(scale - Decimals.SCALE);
      for (int row = 0; row < size; row++) {
        out[row] = IntegerKernels.divideRounding(out[row], excess);
      }
    }
    return DecimalVector.narrow(size, Math.min(scale, Decimals.SCALE), out, null);
  }

  static FlatVector divide(Invocation call) {
    if (isBig(call)) {
      return exactly(call, "/", (a, b) -> a.divide(b, BigNumerics.SCALE, RoundingMode.HALF_UP));
    }
    DecimalVector right = call.decimals(1);
    long[] dividends =
        LongPair.atScale(call.decimals(0), Decimals.SCALE + right.scale(), call.allocator());
    long[] out = Results.newLongs(call);
    if (dividends == null || right.high() != null || !divideFits(call, dividends, out)) {
      return exactly(call, "/", (a, b) -> a.divide(b, Decimals.SCALE, RoundingMode.HALF_UP));
    }
    return DecimalVector.narrow(call.size(), Decimals.SCALE, out, null);
  }

  static FlatVector quotient(Invocation call) {
    return exactly(call, "/", (a, b) -> a.divide(b, 0, RoundingMode.DOWN));
  }

  static FlatVector remainder(Invocation call) {
    return exactly(call, "MOD", BigDecimal::remainder);
  }

  static FlatVector negate(Invocation call) {
    FlatVector zeros =
        DecimalVector.narrow(call.size(), 0, Results.repeated(call, INT64, 0).values(), null);
    return subtract(call.withArguments(List.of(zeros, call.argument(0)))); // It cannot fail.
  }

  private static boolean divideFits(Invocation call, long[] dividends, long[] out) {
    long[] divisors = call.decimals(1).low();
    for (int row = 0; row < call.size(); row++) {
      long divisor = Math.abs(divisors[row]);
      if (call.isNull(row)) {
        out[row] = 0;
      } else if (divisor <= 0 || dividends[row] == Long.MIN_VALUE) {
        return false;
      } else {
        out[row] =
            IntegerKernels.divideRounding(dividends[row], divisor) * Long.signum(divisors[row]);
      }
    }
    return true;
  }

  private static FlatVector addWide(Invocation call, boolean subtract) {
    if (isBig(call)) {
      return addExactly(call, subtract);
    }
    DecimalVector left = call.decimals(0);
    DecimalVector right = call.decimals(1);
    long[] lows = Results.newLongs(call);
    long[] highs = Results.newLongs(call);
    long flip = subtract ? -1 : 0; // To subtract, add the complement and one.
    for (int row = 0; row < call.size(); row++) {
      long a = left.wideLow(row);
      long b = right.wideLow(row) ^ flip;
      long low = a + b - flip;
      long carry = ((a & b) | ((a | b) & ~low)) >>> 63;
      lows[row] = low;
      highs[row] = left.wideHigh(row) + (right.wideHigh(row) ^ flip) + carry;
      // A sum that wraps around 128 bits also lands beyond the limit.
      if (IntegerKernels.magnitude(highs[row]) >= HIGH_LIMIT) {
        return addExactly(call, subtract);
      }
    }
    return DecimalVector.wide(call.size(), lows, highs, null);
  }

  private static FlatVector addExactly(Invocation call, boolean subtract) {
    return subtract
        ? exactly(call, "-", BigDecimal::subtract)
        : exactly(call, "+", BigDecimal::add);
  }

  private static boolean isBig(Invocation call) {
    return call.argument(0).type() == BIGNUMERIC;
  }

  private static FlatVector exactly(
      Invocation call, String symbol, BinaryOperator<BigDecimal> operation) {
    Type type = call.argument(0).type();
    return RowFunction.evaluate(
        call,
        type,
        row -> {
          try {
            return Decimals.normalize(type, operation.apply(row.decimal(0), row.decimal(1)));
          } catch (ArithmeticException _) {
            throw invalidQuery("division by zero: " + describe(row, symbol));
          } catch (FreshetException _) {
            throw invalidQuery(
                (isBig(call) ? "BIGNUMERIC" : "numeric") + " overflow: " + describe(row, symbol));
          }
        });
  }

  private static String describe(Row row, String symbol) {
    return symbol.equals("MOD")
        ? "MOD(" + row.shown(0) + ", " + row.shown(1) + ")"
        : row.shown(0) + " " + symbol + " " + row.shown(1);
  }
}
