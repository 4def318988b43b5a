package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;

import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.Operators;
import java.util.BitSet;
import java.util.List;

/// The arithmetic and bitwise operators, and the forms of them that give NULL for an error.
final class ArithmeticFunctions {
  private static final String INTEGERS = "INT64, INT64 -> INT64";
  private static final String DECIMALS =
      "NUMERIC|BIGNUMERIC, NUMERIC|BIGNUMERIC -> NUMERIC|BIGNUMERIC";
  private static final String FLOATS = "FLOAT64, FLOAT64 -> FLOAT64";
  private static final String RATIO = "INT64|FLOAT64, INT64|FLOAT64 -> FLOAT64";
  private static final String MOVED =
      "DATE|DATETIME|TIMESTAMP, INTERVAL -> DATETIME|DATETIME|TIMESTAMP";
  private static final String INTERVALS = "INTERVAL, INTERVAL -> INTERVAL";
  private static final String BIG = "BIGNUMERIC -> BIGNUMERIC";
  private static final RowFunction NEGATE_BIG = row -> row.decimal(0).negate();
  private static final Kernel NEGATE_FLOAT = FloatKernels.unary("-", x -> -x);

  static final List<Declaration> ALL =
      List.of(
          operator(Operators.ADD, "x + y", "The sum. An INT64 added to a DATE counts days.")
              .example("DATE '2024-02-28' + 2", "DATE '2024-03-01'")
              .on(INTEGERS, IntegerKernels::add)
              .on(DECIMALS, DecimalKernels::add)
              .on(FLOATS, FloatKernels::add)
              .on("DATE|INT64, INT64|DATE -> DATE", call -> CalendarKernels.addDays(call, 1))
              .on(MOVED, call -> IntervalKernels.move(call, 1))
              .on(
                  "INTERVAL, DATE|DATETIME|TIMESTAMP -> DATETIME|DATETIME|TIMESTAMP",
                  call -> IntervalKernels.move(call, 1))
              .rows(INTERVALS, row -> row.interval(0).plus(row.interval(1))),
          operator(Operators.SUBTRACT, "x - y", "The difference.")
              .example("NUMERIC '0.3' - NUMERIC '0.1'", "NUMERIC '0.2'")
              .on(INTEGERS, IntegerKernels::subtract)
              .on(DECIMALS, DecimalKernels::subtract)
              .on(FLOATS, FloatKernels::subtract)
              .on("DATE, INT64 -> DATE", call -> CalendarKernels.addDays(call, -1))
              .on(MOVED, call -> IntervalKernels.move(call, -1))
              .rows(
                  "DATE|DATETIME|TIMESTAMP|TIME, DATE|DATETIME|TIMESTAMP|TIME -> INTERVAL",
                  IntervalKernels::difference,
                  INFALLIBLE)
              .rows(INTERVALS, row -> row.interval(0).plus(row.interval(1).negated())),
          operator(Operators.MULTIPLY, "x * y", "The product.")
              .example("6 * 7", "42")
              .on(INTEGERS, IntegerKernels::multiply)
              .on(DECIMALS, DecimalKernels::multiply)
              .on(FLOATS, FloatKernels::multiply)
              .rows("INTERVAL, INT64|FLOAT64 -> INTERVAL", IntervalKernels::multiply)
              .rows("INT64|FLOAT64, INTERVAL -> INTERVAL", IntervalKernels::multiply),
          operator(Operators.DIVIDE, "x / y", "The quotient. Dividing by zero is an error.")
              .example("7 / 2", "3.5")
              .on(RATIO, FloatKernels::divide)
              .on(DECIMALS, DecimalKernels::divide)
              .rows("INTERVAL, INT64 -> INTERVAL", IntervalKernels::divide)
              .infallibleIfLast((_, divisor) -> ((Number) divisor).doubleValue() >= 1),
          operator(Operators.NEGATE, "-x", "The opposite.")
              .example("-(1 + 2)", "-3")
              .on("INT64 -> INT64", IntegerKernels::negate)
              .on("NUMERIC -> NUMERIC", DecimalKernels::negate, INFALLIBLE)
              .rows(BIG, NEGATE_BIG)
              .on("FLOAT64 -> FLOAT64", NEGATE_FLOAT, INFALLIBLE)
              .rows("INTERVAL -> INTERVAL", row -> row.interval(0).negated(), INFALLIBLE),
          function("DIV(x, y)", "The quotient, cut toward zero.")
              .example("DIV(-7, 2)", "-3")
              .on(INTEGERS, IntegerKernels::quotient)
              .on(DECIMALS, DecimalKernels::quotient)
              .infallibleIfLast((_, divisor) -> divisor instanceof Long n && n > 0),
          function("MOD(x, y)", "The remainder of `DIV`, which has the sign of `x`.")
              .example("MOD(-7, 2)", "-1")
              .on(INTEGERS, IntegerKernels::remainder)
              .on(DECIMALS, DecimalKernels::remainder)
              .infallibleIfLast((_, divisor) -> divisor instanceof Long n && n != 0),
          function("IEEE_DIVIDE(x, y)", "The quotient, with an infinity or NaN for an error.")
              .example("IEEE_DIVIDE(1, 0)", "CAST('inf' AS FLOAT64)")
              .on(FLOATS, FloatKernels::ieeeDivide, INFALLIBLE),
          function("SAFE_ADD(x, y)", "`x + y`, or NULL if that overflows.")
              .example("SAFE_ADD(9223372036854775807, 1)", "NULL")
              .on(INTEGERS, Results.orNull(IntegerKernels::add), INFALLIBLE)
              .on(DECIMALS, Results.orNull(DecimalKernels::add), INFALLIBLE)
              .on(FLOATS, Results.orNull(FloatKernels::add), INFALLIBLE),
          function("SAFE_SUBTRACT(x, y)", "`x - y`, or NULL if that overflows.")
              .example("SAFE_SUBTRACT(5, 7)", "-2")
              .on(INTEGERS, Results.orNull(IntegerKernels::subtract), INFALLIBLE)
              .on(DECIMALS, Results.orNull(DecimalKernels::subtract), INFALLIBLE)
              .on(FLOATS, Results.orNull(FloatKernels::subtract), INFALLIBLE),
          function("SAFE_MULTIPLY(x, y)", "`x * y`, or NULL if that overflows.")
              .example("SAFE_MULTIPLY(1e200, 1e200)", "NULL")
              .on(INTEGERS, Results.orNull(IntegerKernels::multiply), INFALLIBLE)
              .on(DECIMALS, Results.orNull(DecimalKernels::multiply), INFALLIBLE)
              .on(FLOATS, Results.orNull(FloatKernels::multiply), INFALLIBLE),
          function("SAFE_DIVIDE(x, y)", "`x / y`, or NULL if that fails.")
              .example("SAFE_DIVIDE(1, 0)", "NULL")
              .on(RATIO, Results.orNull(FloatKernels::divide), INFALLIBLE)
              .on(DECIMALS, Results.orNull(DecimalKernels::divide), INFALLIBLE),
          function("SAFE_NEGATE(x)", "`-x`, or NULL if that overflows.")
              .example("SAFE_NEGATE(-9223372036854775807 - 1)", "NULL")
              .on("INT64 -> INT64", Results.orNull(IntegerKernels::negate), INFALLIBLE)
              .on("NUMERIC -> NUMERIC", DecimalKernels::negate, INFALLIBLE)
              .on(BIG, Results.orNull(NEGATE_BIG.kernel(BIGNUMERIC)), INFALLIBLE)
              .on("FLOAT64 -> FLOAT64", NEGATE_FLOAT, INFALLIBLE),
          bitwise(Operators.BIT_AND, "&", BitKernels.Bitwise.AND).example("12 & 10", "8"),
          bitwise(Operators.BIT_OR, "|", BitKernels.Bitwise.OR).example("12 | 10", "14"),
          bitwise(Operators.BIT_XOR, "^", BitKernels.Bitwise.XOR).example("12 ^ 10", "6"),
          function("BIT_COUNT(x)", "The number of bits that are set.")
              .example("BIT_COUNT(-2)", "63")
              .rows("INT64 -> INT64", row -> (long) Long.bitCount(row.integer(0)), INFALLIBLE)
              .rows(
                  "BYTES -> INT64",
                  row -> (long) BitSet.valueOf(row.bytes(0)).cardinality(),
                  INFALLIBLE),
          operator(Operators.BIT_NOT, "~x", "Each bit inverted.")
              .example("~0", "-1")
              .rows("INT64 -> INT64", row -> ~row.integer(0), INFALLIBLE)
              .rows("BYTES -> BYTES", BitKernels::invertBytes, INFALLIBLE),
          operator(Operators.SHIFT_LEFT, "x << n", "The bits moved left.")
              .example("1 << 4", "16")
              .on(INTEGERS, call -> BitKernels.shift(call, true))
              .rows("BYTES, INT64 -> BYTES", row -> BitKernels.shiftBytes(row, true)),
          operator(Operators.SHIFT_RIGHT, "x >> n", "The bits moved right, with zeros coming in.")
              .example("-1 >> 60", "15")
              .on(INTEGERS, call -> BitKernels.shift(call, false))
              .rows("BYTES, INT64 -> BYTES", row -> BitKernels.shiftBytes(row, false)));

  private ArithmeticFunctions() {}

  private static Declaration bitwise(String name, String symbol, BitKernels.Bitwise bitwise) {
    return operator(name, "x " + symbol + " y", "Bitwise " + bitwise + ".")
        .on(INTEGERS, bitwise::onIntegers, INFALLIBLE)
        .rows("BYTES, BYTES -> BYTES", bitwise::onBytes);
  }
}
