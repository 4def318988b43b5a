package dev.freshet.engine.function.aggregate;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Seeded values, and the many ways that a batch may hold them.
final class RandomValues {
  private static final BigDecimal MAX_NUMERIC = new BigDecimal("9".repeat(29) + ".999999999");

  private final Random random;
  private final double nullShare;
  private final int bits;

  RandomValues(Random random) {
    this.random = random;
    this.nullShare = List.of(0.0, 0.0, 0.2, 0.95).get(random.nextInt(4));
    this.bits = List.of(3, 20, 37, 38, 50, 52, 63, 64, 100).get(random.nextInt(9));
  }

  /// Values that share a scale if they are NUMERIC, so that batches differ in it.
  List<Object> batch(Type type, int size) {
    int scale = random.nextInt(10);
    boolean constant = random.nextInt(6) == 0;
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < size; row++) {
      values.add(constant && row > 0 ? values.getFirst() : next(type, scale));
    }
    return values;
  }

  Vector encode(Type type, List<Object> values) {
    int size = values.size();
    if (size > 0 && values.stream().distinct().count() == 1) {
      return ConstantVector.of(type, values.getFirst(), size);
    }
    if (random.nextBoolean()) {
      return Vector.of(type, values);
    }
    int[] codes = IntStream.range(0, size).map(row -> size - 1 - row).toArray();
    return new DictionaryVector(size, codes, Vector.of(type, values.reversed()));
  }

  private Object next(Type type, int scale) {
    if (random.nextDouble() < nullShare) {
      return null;
    }
    long number = random.nextLong() >> (Long.SIZE - Math.min(bits, Long.SIZE));
    return switch (type) {
      case ScalarType.BOOL -> random.nextInt(bits) > 0;
      case ScalarType.INT64 -> number;
      case ScalarType.FLOAT64 -> (number >> 24) / 4.0;
      case ScalarType.NUMERIC ->
          Decimals.normalize(
              bits > Long.SIZE
                  ? MAX_NUMERIC.divide(BigDecimal.valueOf((number % 5000) | 1), RoundingMode.DOWN)
                  : BigDecimal.valueOf(number, scale));
      case ScalarType.STRING -> Long.toString(number, 36);
      case ArrayType array -> batch(array.element(), random.nextInt(3));
      default -> throw new IllegalArgumentException(type.toString());
    };
  }
}
