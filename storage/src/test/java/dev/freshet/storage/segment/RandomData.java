package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Selection;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Seeded values of every type, in shapes that call for every encoding.
final class RandomData {
  private static final List<Object> FLOATS =
      List.of(
          Double.NaN,
          -0.0,
          0.0,
          Double.NEGATIVE_INFINITY,
          Double.POSITIVE_INFINITY,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          0x1p63,
          0.1 + 0.2);
  private static final BigDecimal MAX_NUMERIC = new BigDecimal("9".repeat(29) + ".999999999");

  private RandomData() {}

  static long[] suitedTo(IntegerEncoding encoding, int count, Random random) {
    long[] few = random.longs(9).toArray();
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      long previous = i == 0 ? few[0] : values[i - 1];
      values[i] =
          switch (encoding) {
            case CONSTANT -> previous;
            case PLAIN -> random.nextLong();
            case FRAME -> few[0] + random.nextInt(1 << 20);
            case RUN_LENGTH -> random.nextInt(50) == 0 ? random.nextLong() : previous;
            case DELTA -> previous + random.nextInt(20) - 3;
            case DICTIONARY -> few[random.nextInt(few.length)];
          };
    }
    return values;
  }

  /// Some of `rows` rows: all, none, or a dense or a sparse part.
  static Selection selection(int rows, Random random) {
    double share = List.of(1.0, 0.0, 0.993, 0.95, 0.4, 0.05, 0.003).get(random.nextInt(7));
    int[] picks = IntStream.range(0, rows).filter(_ -> random.nextDouble() < share).toArray();
    return new Selection(Arrays.copyOf(picks, picks.length + 3), picks.length);
  }

  static Type type(int depth, Random random) {
    return switch (depth == 0 ? 0 : random.nextInt(3)) {
      case 0 -> ScalarType.values()[random.nextInt(ScalarType.values().length)];
      case 1 -> new ArrayType(type(depth - 1, random));
      default ->
          StructType.anonymous(
              Stream.generate(() -> type(depth - 1, random)).limit(random.nextInt(4)).toList());
    };
  }

  /// Boxed values in the given shape, a share of them NULL at every level.
  static List<Object> values(
      Type type, IntegerEncoding shape, int count, double nullShare, Random random) {
    List<Object> values = new ArrayList<>();
    switch (type) {
      case ScalarType scalar -> {
        for (long number : suitedTo(shape, count, random)) {
          values.add(scalar(scalar, number, shape));
        }
      }
      case ArrayType array -> {
        List<Object> elements = values(array.element(), shape, 3 * count, nullShare, random);
        for (int row = 0; row < count; row++) {
          values.add(elements.subList(3 * row, 3 * row + random.nextInt(4)));
        }
      }
      case StructType struct -> {
        List<List<Object>> fields =
            struct.fields().stream()
                .map(field -> values(field.type(), shape, count, nullShare, random))
                .toList();
        IntStream.range(0, count)
            .forEach(row -> values.add(fields.stream().map(field -> field.get(row)).toList()));
      }
    }
    values.replaceAll(value -> random.nextDouble() < nullShare ? null : value);
    return values;
  }

  /// Keeps the number's shape where it can. The shapes with no order get the extreme values.
  private static Object scalar(ScalarType type, long number, IntegerEncoding shape) {
    boolean wild = shape == IntegerEncoding.PLAIN || shape == IntegerEncoding.DICTIONARY;
    int pick = Math.floorMod(number, 20);
    return switch (type) {
      case BOOL -> number % 2 == 0;
      case INT64 -> wild && pick < 2 ? Long.MAX_VALUE + pick : number;
      case FLOAT64 -> {
        if (wild) {
          yield pick < FLOATS.size() ? FLOATS.get(pick) : (Object) ((double) number / 3e17);
        }
        yield (double) (number % 100_000_000) / 100;
      }
      case NUMERIC ->
          Decimals.normalize(
              wild && pick < 2
                  ? MAX_NUMERIC.multiply(BigDecimal.valueOf(Long.signum(number)))
                  : BigDecimal.valueOf(number, wild ? pick % 10 : 2));
      case BIGNUMERIC -> BigNumerics.normalize(BigDecimal.valueOf(number, 3 * pick - 19));
      case JSON -> new JsonValue("[" + number + "]");
      case INTERVAL -> new Interval(number % 3, 30 * (number % 7), number % 2 * (number >> 6));
      case STRING -> text(number, pick);
      case BYTES -> new Bytes(pick == 0 ? new byte[0] : BigInteger.valueOf(number).toByteArray());
      case DATE -> within(type, number, Longs.MIN_DAY, Longs.MAX_DAY);
      case TIME -> within(type, number, 0, Longs.MICROS_PER_DAY - 1);
      case DATETIME, TIMESTAMP -> within(type, number, Longs.MIN_MICROS, Longs.MAX_MICROS);
    };
  }

  private static String text(long number, int pick) {
    return pick == 0 ? "" : Long.toString(number, 36) + "é\0😀".repeat(pick % 3);
  }

  private static Object within(ScalarType type, long number, long min, long max) {
    return Longs.box(type, min + Math.floorMod(number, max - min + 1));
  }
}
