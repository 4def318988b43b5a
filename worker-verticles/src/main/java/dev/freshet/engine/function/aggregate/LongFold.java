package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;

/// The bitwise and logical aggregates, and MIN and MAX of what a long can hold. The state is the
/// result so far.
final class LongFold extends ValueAccumulator {
  private final ScalarType type;
  private final LongOperation operation;
  private long[] cells = {};
  private boolean[] empty = {};

  /// Every group below this has a value.
  private int firstEmpty;

  LongFold(ScalarType type, LongOperation operation) {
    this.type = type;
    this.operation = operation;
  }

  @Override
  void addValues(Groups groups, FlatVector values, Allocator allocator) {
    reserve(groups.count());
    long[] longs =
        values instanceof DoubleVector doubles
            ? toOrderedLongs(doubles, groups.rows(), allocator)
            : ((LongVector) values).values();
    operation.fold(groups, longs, cells);
    if (firstEmpty < groups.count()) {
      int[] ids = groups.ids();
      for (int row = 0; row < groups.rows(); row++) {
        empty[ids[row]] = false;
      }
      while (firstEmpty < groups.count() && !empty[firstEmpty]) {
        firstEmpty++;
      }
    }
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    add(groups, List.of(state), allocator);
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    reserve(to);
    int size = to - from;
    boolean[] nulls = to <= firstEmpty ? null : Arrays.copyOfRange(empty, from, to);
    if (type == ScalarType.FLOAT64) {
      double[] values = allocator.doubles(size);
      for (int i = 0; i < size; i++) {
        values[i] = Double.longBitsToDouble(flipNegative(cells[from + i]));
      }
      return new DoubleVector(size, values, nulls);
    }
    long[] values = allocator.longs(size);
    for (int i = 0; i < size; i++) {
      values[i] = empty[from + i] ? 0 : cells[from + i]; // An identity may be no valid value.
    }
    return new LongVector(type, size, values, nulls);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    return state(from, to, allocator);
  }

  @Override
  public long retainedBytes() {
    return 9L * cells.length;
  }

  /// Longs that order as the values do, except that NaN wins. Both extreme longs read back as NaN.
  private long[] toOrderedLongs(DoubleVector doubles, int rows, Allocator allocator) {
    long winner = ~operation.identity;
    double[] values = doubles.values();
    long[] longs = allocator.longs(rows);
    for (int row = 0; row < rows; row++) {
      double value = values[row];
      longs[row] = Double.isNaN(value) ? winner : flipNegative(Double.doubleToRawLongBits(value));
    }
    return longs;
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  private void reserve(int groups) {
    int known = cells.length;
    if (groups > known) {
      cells = LongArrays.grow(cells, groups);
      empty = Arrays.copyOf(empty, cells.length);
      Arrays.fill(cells, known, cells.length, operation.identity);
      Arrays.fill(empty, known, cells.length, true);
    }
  }
}
