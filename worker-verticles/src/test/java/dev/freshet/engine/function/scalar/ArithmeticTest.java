package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.Operators;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// The batch kernels agree with exact arithmetic, at every width and on both sides of overflow.
class ArithmeticTest {
  private static final int BATCHES = 1500;
  private static final int ROWS = 5;

  private final Random random = new Random(7);

  @Test
  void integers() {
    for (int batch = 0; batch < BATCHES; batch++) {
      List<Long> left = integerBatch();
      List<Long> right = integerBatch();
      check(Operators.ADD, INT64, INT64, left, right, Math::addExact);
      check(Operators.SUBTRACT, INT64, INT64, left, right, Math::subtractExact);
      check(Operators.MULTIPLY, INT64, INT64, left, right, Math::multiplyExact);
      check("div", INT64, INT64, left, right, Math::divideExact);
      check("mod", INT64, INT64, left, right, (a, b) -> a % b);
      checkOrder(INT64, left, right);
      assertThat(Calls.call(Operators.CAST, STRING, Vector.of(INT64, left)))
          .isEqualTo(left.stream().map(String::valueOf).toList());
    }
  }

  @Test
  void decimals() {
    for (int batch = 0; batch < BATCHES; batch++) {
      List<BigDecimal> left = decimalBatch();
      List<BigDecimal> right = decimalBatch();
      checkDecimals(Operators.ADD, left, right, BigDecimal::add);
      checkDecimals(Operators.SUBTRACT, left, right, BigDecimal::subtract);
      checkDecimals(Operators.MULTIPLY, left, right, BigDecimal::multiply);
      checkDecimals(Operators.DIVIDE, left, right, (a, b) -> a.divide(b, 9, RoundingMode.HALF_UP));
      checkOrder(NUMERIC, left, right);
      FlatVector values = Vector.of(NUMERIC, left);
      assertThat(Calls.call(Operators.NEGATE, NUMERIC, values))
          .isEqualTo(left.stream().map(BigDecimal::negate).toList());
      assertThat(Calls.call(Operators.CAST, FLOAT64, values))
          .isEqualTo(left.stream().map(BigDecimal::doubleValue).toList());
      assertThat(Calls.call(Operators.CAST, INT64, values))
          .isEqualTo(
              Calls.expected(
                  left, left, (a, _) -> a.setScale(0, RoundingMode.HALF_UP).longValueExact()));
    }
  }

  @Test
  void floatsRoundAtTheirExactValue() {
    for (int batch = 0; batch < BATCHES; batch++) {
      // Short decimals lie next to the points where rounding turns.
      List<Double> values =
          Calls.generate(ROWS, () -> random.nextInt(1, 1 << 20) / Math.pow(10, random.nextInt(12)));
      List<Long> digits = Calls.generate(ROWS, () -> random.nextLong(-2, 12));
      FlatVector floats = Vector.of(FLOAT64, values);
      Map.of("round", RoundingMode.HALF_UP, "trunc", RoundingMode.DOWN)
          .forEach(
              (name, mode) ->
                  assertThat(Calls.call(name, FLOAT64, floats, Vector.of(INT64, digits)))
                      .isEqualTo(
                          Calls.expected(
                              values,
                              digits,
                              (x, n) ->
                                  new BigDecimal(x).setScale(n.intValue(), mode).doubleValue())));
      assertThat(Calls.call(Operators.CAST, NUMERIC, floats))
          .isEqualTo(values.stream().map(x -> Decimals.normalize(new BigDecimal(x))).toList());
    }
  }

  @Test
  void aConstantSetFindsExactlyItsMembers() {
    for (int size : new int[] {1, 8, 9, 64, 500}) {
      List<Long> members = Calls.generate(size, () -> random.nextLong(-300, 300));
      List<Long> probes = Calls.generate(500, () -> random.nextLong(-300, 300));
      Map<Type, Function<Long, Object>> forms =
          Map.of(
              INT64,
              n -> n,
              STRING,
              n -> "item number " + n,
              NUMERIC,
              n -> BigDecimal.valueOf(n, 1));
      forms.forEach(
          (type, form) -> {
            Kernel set = new ConstantSet(Vector.of(type, members.stream().map(form).toList()));
            FlatVector values = Vector.of(type, probes.stream().map(form).toList());
            FlatVector found =
                set.apply(new Invocation(500, List.of(values), null, Allocator.HEAP));
            assertThat(IntStream.range(0, 500).mapToObj(found::get).toList())
                .isEqualTo(probes.stream().map(members::contains).toList());
          });
    }
  }

  private List<Long> integerBatch() {
    int shift = random.nextInt(3) == 0 ? 0 : random.nextInt(64);
    return Calls.generate(
        ROWS,
        () ->
            switch (random.nextInt(12)) {
              case 0 -> Long.MIN_VALUE >> shift;
              case 1 -> Long.MAX_VALUE >> shift;
              case 2 -> random.nextLong(-1, 2);
              default -> random.nextLong() >> shift;
            });
  }

  private List<BigDecimal> decimalBatch() {
    int scale = random.nextInt(10);
    if (random.nextBoolean()) {
      return integerBatch().stream()
          .map(n -> Decimals.normalize(BigDecimal.valueOf(n, scale)))
          .toList();
    }
    int bits = random.nextBoolean() ? 128 : random.nextInt(60, 128);
    BigInteger limit = BigInteger.TEN.pow(38);
    return Calls.generate(
        ROWS,
        () -> {
          BigDecimal size = new BigDecimal(new BigInteger(bits, random).mod(limit), 9);
          return Decimals.normalize(random.nextBoolean() ? size : size.negate());
        });
  }

  private static <T extends Comparable<T>> void checkOrder(Type type, List<T> left, List<T> right) {
    check(Operators.LESS, type, BOOL, left, right, (a, b) -> a.compareTo(b) < 0);
    check(Operators.GREATER_OR_EQUAL, type, BOOL, left, right, (a, b) -> a.compareTo(b) >= 0);
    check(Operators.EQUAL, type, BOOL, left, right, (a, b) -> a.compareTo(b) == 0);
    check(Operators.LESS_OR_EQUAL, type, BOOL, left, left, (_, _) -> true);
    check("least", type, type, left, right, (a, b) -> a.compareTo(b) < 0 ? a : b);
  }

  private static void checkDecimals(
      String name,
      List<BigDecimal> left,
      List<BigDecimal> right,
      BinaryOperator<BigDecimal> exact) {
    check(name, NUMERIC, NUMERIC, left, right, exact.andThen(Decimals::normalize));
  }

  private static <T> void check(
      String name, Type type, Type result, List<T> left, List<T> right, BiFunction<T, T, ?> exact) {
    assertThat(Calls.call(name, result, Vector.of(type, left), Vector.of(type, right)))
        .as("%s of %s and %s", name, left, right)
        .isEqualTo(Calls.expected(left, right, exact));
  }
}
