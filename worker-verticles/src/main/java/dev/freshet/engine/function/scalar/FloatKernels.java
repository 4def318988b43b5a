package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/// FLOAT64 arithmetic, where finite arguments must give a finite result. INT64 arguments are read
/// as FLOAT64.
final class FloatKernels {
  private FloatKernels() {}

  static FlatVector add(Invocation call) {
    int size = call.size();
    double[] left = call.doubles(0);
    double[] right = call.doubles(1);
    double[] out = Results.newDoubles(call);
    for (int row = 0; row < size; row++) {
      out[row] = left[row] + right[row];
    }
    return checked(call, "+", out);
  }

  static FlatVector subtract(Invocation call) {
    int size = call.size();
    double[] left = call.doubles(0);
    double[] right = call.doubles(1);
    double[] out = Results.newDoubles(call);
    for (int row = 0; row < size; row++) {
      out[row] = left[row] - right[row];
    }
    return checked(call, "-", out);
  }

  static FlatVector multiply(Invocation call) {
    int size = call.size();
    double[] left = call.doubles(0);
    double[] right = call.doubles(1);
    double[] out = Results.newDoubles(call);
    for (int row = 0; row < size; row++) {
      out[row] = left[row] * right[row];
    }
    return checked(call, "*", out);
  }

  static FlatVector divide(Invocation call) {
    return checked(call, "/", ieeeDivide(call).values());
  }

  static DoubleVector ieeeDivide(Invocation call) {
    int size = call.size();
    double[] left = argument(call, 0);
    double[] right = argument(call, 1);
    double[] out = Results.newDoubles(call);
    for (int row = 0; row < size; row++) {
      out[row] = left[row] / right[row];
    }
    return Results.of(call, out);
  }

  /// A function of one number, which fails where a finite argument gives no finite result.
  static Kernel unary(String name, DoubleUnaryOperator body) {
    return call -> {
      double[] values = argument(call, 0);
      double[] out = Results.newDoubles(call);
      for (int row = 0; row < call.size(); row++) {
        out[row] = body.applyAsDouble(values[row]);
        if (!Double.isFinite(out[row]) && Double.isFinite(values[row]) && !call.isNull(row)) {
          call.fail(row, undefined(name, new Row(call, row)));
        }
      }
      return Results.of(call, out);
    };
  }

  /// A function of two numbers, which fails as [#unary] does.
  static Kernel binary(String name, DoubleBinaryOperator body) {
    return call -> {
      double[] left = argument(call, 0);
      double[] right = argument(call, 1);
      double[] out = Results.newDoubles(call);
      for (int row = 0; row < call.size(); row++) {
        out[row] = body.applyAsDouble(left[row], right[row]);
        if (overflowed(left[row], right[row], out[row]) && !call.isNull(row)) {
          call.fail(row, undefined(name, new Row(call, row)));
        }
      }
      return Results.of(call, out);
    };
  }

  static double[] argument(Invocation call, int index) {
    if (call.argument(index) instanceof DoubleVector doubles) {
      return doubles.values();
    }
    int size = call.size();
    long[] values = call.longs(index);
    double[] out = Results.newDoubles(call);
    for (int row = 0; row < size; row++) {
      out[row] = (double) values[row];
    }
    return out;
  }

  /// The failure of a function outside its domain or its type's range.
  static FreshetException undefined(String name, Row row) {
    if (name.equals("SQRT")) {
      return invalidQuery("Argument to SQRT cannot be negative: " + row.shown(0));
    }
    String arguments = row.has(1) ? row.shown(0) + ", " + row.shown(1) : row.shown(0);
    return invalidQuery("Floating point error in function: " + name + "(" + arguments + ")");
  }

  private static FlatVector checked(Invocation call, String symbol, double[] out) {
    if (!allFinite(out, call.size())) {
      double[] left = argument(call, 0);
      double[] right = argument(call, 1);
      for (int row = 0; row < call.size(); row++) {
        boolean byZero = right[row] == 0 && symbol.equals("/");
        if ((byZero || overflowed(left[row], right[row], out[row])) && !call.isNull(row)) {
          Row shown = new Row(call, row);
          String cause = byZero ? "division by zero: " : "double overflow: ";
          call.fail(row, cause + shown.shown(0) + " " + symbol + " " + shown.shown(1));
        }
      }
    }
    return Results.of(call, out);
  }

  private static boolean overflowed(double left, double right, double result) {
    return !Double.isFinite(result) && Double.isFinite(left) && Double.isFinite(right);
  }

  /// Adding one to an exponent of all ones, as infinities and NaN have, carries into the sign.
  private static boolean allFinite(double[] values, int size) {
    long carries = 0;
    for (int row = 0; row < size; row++) {
      carries |= (Double.doubleToRawLongBits(values[row]) & Long.MAX_VALUE) + (1L << 52);
    }
    return carries >= 0;
  }
}
