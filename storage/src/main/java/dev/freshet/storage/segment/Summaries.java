package dev.freshet.storage.segment;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Computes what [ColumnStatistics] says of one chunk.
final class Summaries {
  private static final int MAX_BOUND_BYTES = 256;
  private static final BigDecimal NUMERIC_LIMIT =
      BigDecimal.TEN.pow(Decimals.PRECISION - Decimals.SCALE);

  private Summaries() {}

  /// The least and the greatest value, boxed.
  record Extremes(Object min, Object max) {}

  static @Nullable Extremes extremes(FlatVector values) {
    if (!(values.type() instanceof ScalarType)
        || values.type() == ScalarType.JSON
        || ChunkEncoder.nullCount(values) == values.size()) {
      return null;
    }
    return switch (values) {
      case LongVector longs -> extremesOfSlots(longs, longs.values());
      case DecimalVector narrow when narrow.high() == null -> extremesOfSlots(narrow, narrow.low());
      default -> extremesByComparing(values);
    };
  }

  private static Extremes extremesOfSlots(FlatVector values, long[] slots) {
    boolean[] nulls = values.nulls();
    int least = firstValue(values);
    int greatest = least;
    for (int row = least + 1, size = values.size(); row < size; row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      if (slots[row] < slots[least]) {
        least = row;
      } else if (slots[row] > slots[greatest]) {
        greatest = row;
      }
    }
    return new Extremes(values.value(least), values.value(greatest));
  }

  private static @Nullable Extremes extremesByComparing(FlatVector values) {
    int least = firstValue(values);
    int greatest = least;
    for (int row = least + 1; row < values.size(); row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (values.compareValues(row, values, least) < 0) {
        least = row;
      } else if (values.compareValues(row, values, greatest) > 0) {
        greatest = row;
      }
    }
    if (values instanceof BytesVector strings
        && Math.max(strings.length(least), strings.length(greatest)) > MAX_BOUND_BYTES) {
      return null;
    }
    return new Extremes(values.value(least), values.value(greatest));
  }

  private static int firstValue(FlatVector values) {
    int row = 0;
    while (values.isNull(row)) {
      row++;
    }
    return row;
  }

  static @Nullable Object sum(FlatVector values) {
    if (ChunkEncoder.nullCount(values) == values.size()) {
      return null;
    }
    return switch (values) {
      case LongVector longs when longs.type() == ScalarType.INT64 ->
          exactSum(longs, longs.values(), 0);
      case DecimalVector narrow when narrow.high() == null ->
          exactSum(narrow, narrow.low(), narrow.scale());
      case DecimalVector wide -> {
        BigDecimal sum =
            rowsWithValues(wide).mapToObj(wide::value).reduce(BigDecimal.ZERO, BigDecimal::add);
        yield sum.abs().compareTo(NUMERIC_LIMIT) < 0 ? sum : null;
      }
      case DoubleVector doubles ->
          rowsWithValues(doubles).mapToDouble(row -> doubles.values()[row]).sum();
      default -> null;
    };
  }

  /// Adds the upper and lower halves apart, so that neither sum can overflow.
  private static BigDecimal exactSum(FlatVector values, long[] slots, int scale) {
    boolean[] nulls = values.nulls();
    long upper = 0;
    long lower = 0;
    for (int row = 0, size = values.size(); row < size; row++) {
      long value = nulls != null && nulls[row] ? 0 : slots[row];
      upper += value >> Integer.SIZE;
      lower += value & 0xFFFF_FFFFL;
    }
    return new BigDecimal(
        BigInteger.valueOf(upper).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(lower)), scale);
  }

  static long logicalBytes(FlatVector values) {
    long present = (long) values.size() - ChunkEncoder.nullCount(values);
    return switch (values) {
      case LongVector longs -> longs.type() == ScalarType.BOOL ? present : 8 * present;
      case DoubleVector _ -> 8 * present;
      case DecimalVector _ -> 16 * present;
      case BytesVector strings
          when strings.type() == ScalarType.STRING || strings.type() == ScalarType.BYTES ->
          2 * present + totalLength(strings);
      case BytesVector others -> totalLength(others);
      case ArrayVector arrays -> logicalBytes(((ArrayVector) arrays.copy()).elements());
      case StructVector structs ->
          IntStream.range(0, structs.fields().size())
              .mapToLong(i -> logicalBytes(structs.field(i, Allocator.HEAP)))
              .sum();
    };
  }

  static long totalLength(BytesVector strings) {
    long total = 0;
    for (int row = 0; row < strings.size(); row++) {
      total += strings.isNull(row) ? 0 : strings.length(row);
    }
    return total;
  }

  private static IntStream rowsWithValues(FlatVector values) {
    return IntStream.range(0, values.size()).filter(row -> !values.isNull(row));
  }
}
