package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.VOLATILE;
import static dev.freshet.engine.function.scalar.Declaration.function;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;

/// Rounding, powers, logarithms and trigonometry.
final class MathFunctions {
  // INT64 is named so that it gives FLOAT64, and is not coerced to NUMERIC.
  private static final String FLOAT = "INT64|FLOAT64 -> FLOAT64";
  private static final String FLOATS = "INT64|FLOAT64, INT64|FLOAT64 -> FLOAT64";
  private static final String FLOAT_AND_DIGITS = "INT64|FLOAT64, INT64 -> FLOAT64";
  private static final String DECIMAL = "NUMERIC|BIGNUMERIC -> NUMERIC|BIGNUMERIC";
  private static final String DECIMALS =
      "NUMERIC|BIGNUMERIC, NUMERIC|BIGNUMERIC -> NUMERIC|BIGNUMERIC";

  static final List<Declaration> ALL =
      List.of(
          function("ABS(x)", "The distance from zero.")
              .example("ABS(-11)", "11")
              .on("INT64 -> INT64", IntegerKernels::abs)
              .rows("NUMERIC -> NUMERIC", row -> row.decimal(0).abs(), INFALLIBLE)
              .rows("BIGNUMERIC -> BIGNUMERIC", row -> row.decimal(0).abs())
              .on("FLOAT64 -> FLOAT64", FloatKernels.unary("ABS", Math::abs), INFALLIBLE),
          function("SIGN(x)", "-1, 0 or 1.")
              .example("SIGN(-11)", "-1")
              .rows("INT64 -> INT64", row -> (long) Long.signum(row.integer(0)), INFALLIBLE)
              .rows(DECIMAL, row -> BigDecimal.valueOf(row.decimal(0).signum()), INFALLIBLE)
              .on(
                  "FLOAT64 -> FLOAT64",
                  FloatKernels.unary("SIGN", x -> Math.signum(x) + 0.0),
                  INFALLIBLE),
          function(
                  "ROUND(x[, digits[, mode]])",
                  "Rounds half away from zero, or as `'ROUND_HALF_EVEN'` says.")
              .example("ROUND(1234.5, -2)", "1200.0")
              .on(FLOAT, FloatKernels.unary("ROUND", Rounding::halfAway), INFALLIBLE)
              .on(FLOAT_AND_DIGITS, Rounding.floats("ROUND", RoundingMode.HALF_UP))
              .on(
                  "NUMERIC|BIGNUMERIC, INT64? -> NUMERIC|BIGNUMERIC",
                  Rounding.decimals(RoundingMode.HALF_UP))
              .rows(
                  "NUMERIC|BIGNUMERIC, INT64, STRING -> NUMERIC|BIGNUMERIC",
                  Rounding::withNamedMode),
          function("TRUNC(x[, digits])", "Rounds toward zero.")
              .example("TRUNC(-2.78, 1)", "-2.7")
              .on(FLOAT, FloatKernels.unary("TRUNC", Rounding::towardZero), INFALLIBLE)
              .on(FLOAT_AND_DIGITS, Rounding.floats("TRUNC", RoundingMode.DOWN), INFALLIBLE)
              .on(
                  "NUMERIC|BIGNUMERIC, INT64? -> NUMERIC|BIGNUMERIC",
                  Rounding.decimals(RoundingMode.DOWN),
                  INFALLIBLE),
          function("CEIL(x)", "Rounds up.")
              .alias("ceiling")
              .example("CEIL(-2.5)", "-2.0")
              .on(FLOAT, FloatKernels.unary("CEIL", Math::ceil), INFALLIBLE)
              .on(DECIMAL, Rounding.decimals(RoundingMode.CEILING)),
          function("FLOOR(x)", "Rounds down.")
              .example("FLOOR(-2.5)", "-3.0")
              .on(FLOAT, FloatKernels.unary("FLOOR", Math::floor), INFALLIBLE)
              .on(DECIMAL, Rounding.decimals(RoundingMode.FLOOR)),
          function("SQRT(x)", "The square root.")
              .example("SQRT(25)", "5.0")
              .on(FLOAT, FloatKernels.unary("SQRT", Math::sqrt))
              .rows(DECIMAL, precise("SQRT", row -> DecimalMath.sqrt(row.decimal(0)))),
          function("POW(x, y)", "`x` to the power `y`.")
              .alias("power")
              .example("POW(2, 10)", "1024.0")
              .on(FLOATS, FloatKernels.binary("POW", MathFunctions::pow))
              .rows(DECIMALS, precise("POW", r -> DecimalMath.pow(r.decimal(0), r.decimal(1)))),
          function("EXP(x)", "e to the power `x`.")
              .example("EXP(NUMERIC '1')", "NUMERIC '2.718281828'")
              .on(FLOAT, FloatKernels.unary("EXP", Math::exp))
              .rows(DECIMAL, precise("EXP", row -> DecimalMath.exp(row.decimal(0)))),
          function("LN(x)", "The natural logarithm.")
              .example("LN(1)", "0.0")
              .on(FLOAT, FloatKernels.unary("LN", Math::log))
              .rows(DECIMAL, precise("LN", row -> DecimalMath.ln(row.decimal(0)))),
          function("LOG(x[, base])", "The logarithm, by default the natural one.")
              .example("LOG(8, 2)", "3.0")
              .on(FLOAT, FloatKernels.unary("LOG", Math::log))
              .on(FLOATS, FloatKernels.binary("LOG", MathFunctions::log))
              .rows(DECIMAL, precise("LOG", row -> DecimalMath.ln(row.decimal(0))))
              .rows(DECIMALS, precise("LOG", r -> DecimalMath.log(r.decimal(0), r.decimal(1)))),
          function("LOG10(x)", "The logarithm to base 10.")
              .example("LOG10(1000)", "3.0")
              .on(FLOAT, FloatKernels.unary("LOG10", Math::log10))
              .rows(DECIMAL, precise("LOG10", r -> DecimalMath.log(r.decimal(0), BigDecimal.TEN))),
          real("CBRT", "The cube root.", Math::cbrt).example("CBRT(-27)", "-3.0"),
          real("SIN", "The sine of an angle in radians.", Math::sin).example("SIN(0)", "0.0"),
          real("COS", "The cosine.", Math::cos).example("COS(0)", "1.0"),
          real("TAN", "The tangent.", Math::tan).example("TAN(0)", "0.0"),
          real("COT", "The cotangent.", x -> 1 / Math.tan(x))
              .example("ROUND(COT(ATAN(0.5)), 9)", "2.0"),
          real("SEC", "The secant.", x -> 1 / Math.cos(x)).example("SEC(0)", "1.0"),
          real("CSC", "The cosecant.", x -> 1 / Math.sin(x)).example("CSC(ASIN(1))", "1.0"),
          real("ASIN", "The inverse sine.", Math::asin).example("ASIN(0)", "0.0"),
          real("ACOS", "The inverse cosine.", Math::acos).example("ACOS(-1)", "3.141592653589793"),
          real("ATAN", "The inverse tangent.", Math::atan).example("ATAN(0)", "0.0"),
          function("ATAN2(y, x)", "The angle of the point (x, y).")
              .example("ATAN2(0, -1)", "3.141592653589793")
              .on("FLOAT64, FLOAT64 -> FLOAT64", FloatKernels.binary("ATAN2", Math::atan2)),
          real("SINH", "The hyperbolic sine.", Math::sinh).example("SINH(0)", "0.0"),
          real("COSH", "The hyperbolic cosine.", Math::cosh).example("COSH(0)", "1.0"),
          real("TANH", "The hyperbolic tangent.", Math::tanh).example("TANH(0)", "0.0"),
          real("COTH", "The hyperbolic cotangent.", x -> 1 / Math.tanh(x))
              .example("COTH(100)", "1.0"),
          real("SECH", "The hyperbolic secant.", x -> 1 / Math.cosh(x)).example("SECH(0)", "1.0"),
          real("CSCH", "The hyperbolic cosecant.", x -> 1 / Math.sinh(x))
              .example("CSCH(1000)", "0.0"),
          real("ASINH", "The inverse of `SINH`.", MathFunctions::asinh).example("ASINH(0)", "0.0"),
          real("ACOSH", "The inverse of `COSH`.", MathFunctions::acosh).example("ACOSH(1)", "0.0"),
          real("ATANH", "The inverse of `TANH`.", MathFunctions::atanh).example("ATANH(0)", "0.0"),
          function("IS_NAN(x)", "Whether the value is NaN.")
              .example("IS_NAN(IEEE_DIVIDE(0, 0))", "TRUE")
              .rows("FLOAT64 -> BOOL", row -> ((Double) row.value(0)).isNaN(), INFALLIBLE),
          function("IS_INF(x)", "Whether the value is an infinity.")
              .example("IS_INF(1e308)", "FALSE")
              .rows("FLOAT64 -> BOOL", row -> ((Double) row.value(0)).isInfinite(), INFALLIBLE),
          function("RAND()", "A pseudo-random number from 0 up to 1.")
              .example("RAND() < 1", "TRUE")
              .on("-> FLOAT64", MathFunctions::random, VOLATILE, INFALLIBLE));

  /// Beyond this, x squared plus or minus one is x squared.
  private static final double LARGE = 1e9;

  private MathFunctions() {}

  private static Declaration real(String name, String summary, DoubleUnaryOperator body) {
    return function(name + "(x)", summary).on("FLOAT64 -> FLOAT64", FloatKernels.unary(name, body));
  }

  private static RowFunction precise(String name, RowFunction body) {
    return row -> {
      try {
        return body.apply(row);
      } catch (ArithmeticException _) {
        throw FloatKernels.undefined(name, row);
      }
    };
  }

  /// Unlike Java, C takes 1 to any power, and -1 to an infinite one, to be 1.
  private static double pow(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
  }

  private static double log(double x, double base) {
    return base <= 0 || Double.isInfinite(base) ? Double.NaN : Math.log(x) / Math.log(base);
  }

  private static double asinh(double x) {
    double size = Math.abs(x);
    double angle =
        size > LARGE
            ? Math.log(size) + Math.log(2)
            : Math.log1p(size + size * size / (1 + Math.hypot(1, size)));
    return Math.copySign(angle, x);
  }

  private static double acosh(double x) {
    if (x > LARGE) {
      return Math.log(x) + Math.log(2);
    }
    return x < 1 ? Double.NaN : Math.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
  }

  private static double atanh(double x) {
    return (Math.log1p(x) - Math.log1p(-x)) / 2;
  }

  private static FlatVector random(Invocation call) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    double[] out = Results.newDoubles(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = random.nextDouble();
    }
    return Results.of(call, out);
  }
}
