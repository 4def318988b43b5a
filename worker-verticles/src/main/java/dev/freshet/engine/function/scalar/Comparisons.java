package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INTERVAL;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.StructVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// SQL's `=` and `<`: unknown beside a NULL, and false beside a NaN.
///
/// Longs are compared by their bits, with no condition, because C2 vectorizes only that.
final class Comparisons {
  private Comparisons() {}

  static LongVector less(Invocation call, int left, int right) {
    return order(call, call.argument(left), call.argument(right), false);
  }

  static LongVector lessOrEqual(Invocation call, int left, int right) {
    return order(call, call.argument(left), call.argument(right), true);
  }

  static LongVector between(Invocation call) {
    return Logic.and(lessOrEqual(call, 1, 0), lessOrEqual(call, 0, 2), call.allocator());
  }

  static LongVector equal(Invocation call) {
    return equal(call.argument(0), call.argument(1), call.allocator());
  }

  static LongVector equal(FlatVector left, FlatVector right, Allocator allocator) {
    int size = left.size();
    long[] out = allocator.longs(size);
    boolean[] nulls = Nulls.union(left.nulls(), right.nulls(), size, allocator);
    LongPair longs = LongPair.of(left, right, allocator);
    if (longs != null) {
      equalLongs(longs.left(), longs.right(), out, size);
    } else if (left instanceof DoubleVector doubles) {
      equalDoubles(doubles.values(), ((DoubleVector) right).values(), out, size);
    } else if (left instanceof BytesVector bytes && bytes.type() != INTERVAL) {
      equalBytes(bytes, (BytesVector) right, out, size);
    } else if (left instanceof StructVector structs) {
      return equalStructs(structs, (StructVector) right, nulls, allocator);
    } else {
      for (int row = 0; row < size; row++) {
        out[row] = left.compareValues(row, right, row) == 0 ? 1 : 0;
      }
    }
    return new LongVector(BOOL, size, out, nulls);
  }

  static LongVector notDistinct(Invocation call) {
    FlatVector left = call.argument(0);
    FlatVector right = call.argument(1);
    if (left instanceof LongVector && left.nulls() == null && right.nulls() == null) {
      return equal(call);
    }
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = left.compare(row, right, row) == 0 ? 1 : 0;
    }
    return Results.of(call, BOOL, out);
  }

  /// 1 if the two are equal, and otherwise 0.
  static long equalBit(long left, long right) {
    long difference = left ^ right;
    return ((difference - 1) & ~difference) >>> 63;
  }

  private static LongVector order(
      Invocation call, FlatVector left, FlatVector right, boolean orEqual) {
    int size = call.size();
    long[] out = Results.newLongs(call);
    LongPair longs = LongPair.of(left, right, call.allocator());
    if (longs != null && orEqual) {
      lessLongs(longs.right(), longs.left(), 1, out, size);
    } else if (longs != null) {
      lessLongs(longs.left(), longs.right(), 0, out, size);
    } else if (left instanceof DoubleVector doubles) {
      lessDoubles(doubles.values(), ((DoubleVector) right).values(), orEqual, out, size);
    } else {
      int bound = orEqual ? 1 : 0;
      for (int row = 0; row < size; row++) {
        out[row] = left.compareValues(row, right, row) < bound ? 1 : 0;
      }
    }
    return new LongVector(
        BOOL, size, out, Nulls.union(left.nulls(), right.nulls(), size, call.allocator()));
  }

  private static void lessLongs(long[] left, long[] right, long negate, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      long a = left[row];
      long b = right[row];
      long difference = a - b;
      // The difference's sign, turned back if the subtraction overflowed.
      out[row] = ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63) ^ negate;
    }
  }

  private static void lessDoubles(
      double[] left, double[] right, boolean orEqual, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = (orEqual ? left[row] <= right[row] : left[row] < right[row]) ? 1 : 0;
    }
  }

  private static void equalLongs(long[] left, long[] right, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = equalBit(left[row], right[row]);
    }
  }

  private static void equalDoubles(double[] left, double[] right, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = left[row] == right[row] ? 1 : 0;
    }
  }

  private static void equalBytes(BytesVector left, BytesVector right, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      int length = left.length(row);
      boolean equal =
          length == right.length(row)
              && ByteRanges.equal(
                  left.data(), left.starts()[row], right.data(), right.starts()[row], length);
      out[row] = equal ? 1 : 0;
    }
  }

  private static LongVector equalStructs(
      StructVector left, StructVector right, boolean @Nullable [] nulls, Allocator allocator) {
    int size = left.size();
    long[] ones = allocator.longs(size);
    Arrays.fill(ones, 0, size, 1);
    LongVector all = new LongVector(BOOL, size, ones, null);
    for (int field = 0; field < left.fields().size(); field++) {
      LongVector same = equal(left.fields().get(field), right.fields().get(field), allocator);
      all = Logic.and(all, same, allocator);
    }
    return all.withNulls(Nulls.union(all.nulls(), nulls, size, allocator));
  }
}
