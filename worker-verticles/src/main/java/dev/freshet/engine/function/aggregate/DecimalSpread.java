package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// [Spread] of NUMERIC, whose values may differ only in digits that a double lacks. Spread does not
/// depend on where zero is, so each value is first taken, exactly, from its group's first.
///
/// The state is that origin, and the spread of the distances from it.
final class DecimalSpread extends ValueAccumulator {
  private final Spread distances;
  private long[] originHighs = {};
  private long[] originLows = {};
  private boolean[] hasOrigin = {};

  DecimalSpread(Spread distances) {
    this.distances = distances;
  }

  @Override
  void addValues(Groups groups, FlatVector values, Allocator allocator) {
    reserve(groups.count());
    double[] moved = allocator.doubles(groups.rows());
    for (int row = 0; row < groups.rows(); row++) {
      moved[row] = fromOrigin(groups.ids()[row], (DecimalVector) values, row);
    }
    distances.addValues(groups, new DoubleVector(groups.rows(), moved, null), allocator);
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    reserve(groups.count());
    List<FlatVector> parts = ((StructVector) state.flatten(allocator)).fields();
    DecimalVector origins = (DecimalVector) parts.get(0);
    StructVector spread = (StructVector) parts.get(1);
    List<FlatVector> fields = new ArrayList<>(spread.fields());
    double[] means = ((DoubleVector) fields.get(1)).values();
    double[] moved = allocator.doubles(groups.rows());
    for (int row = 0; row < groups.rows(); row++) {
      moved[row] =
          origins.isNull(row) ? 0 : means[row] + fromOrigin(groups.ids()[row], origins, row);
    }
    fields.set(1, new DoubleVector(groups.rows(), moved, null));
    distances.merge(
        groups, new StructVector(spread.type(), groups.rows(), fields, null), allocator);
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    reserve(to);
    boolean[] nulls = allocator.booleans(to - from);
    for (int group = from; group < to; group++) {
      nulls[group - from] = !hasOrigin[group];
    }
    List<FlatVector> parts =
        List.of(
            DecimalVector.wide(
                to - from,
                Arrays.copyOfRange(originLows, from, to),
                Arrays.copyOfRange(originHighs, from, to),
                nulls),
            distances.state(from, to, allocator).flatten(allocator));
    return new StructVector(
        StructType.anonymous(parts.stream().map(Vector::type).toList()), to - from, parts, null);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    return distances.result(from, to, allocator);
  }

  @Override
  public long retainedBytes() {
    return distances.retainedBytes() + 17L * hasOrigin.length;
  }

  private double fromOrigin(int group, DecimalVector values, int row) {
    long high = values.wideHigh(row);
    long low = values.wideLow(row);
    if (!hasOrigin[group]) {
      hasOrigin[group] = true;
      originHighs[group] = high;
      originLows[group] = low;
    }
    if ((high ^ originHighs[group]) < 0) { // No digits cancel, and 128 bits might overflow.
      return toDouble(high, low) - toDouble(originHighs[group], originLows[group]);
    }
    int borrow = Long.compareUnsigned(low, originLows[group]) < 0 ? 1 : 0;
    return toDouble(high - originHighs[group] - borrow, low - originLows[group]);
  }

  private static double toDouble(long high, long low) {
    // Reading the low half as signed takes one from the high half when its top bit is set.
    return ((double) (high - (low >> 63)) * 0x1p64 + (double) low) / 1e9;
  }

  private void reserve(int groups) {
    originHighs = LongArrays.grow(originHighs, groups);
    originLows = LongArrays.grow(originLows, groups);
    hasOrigin = BooleanArrays.grow(hasOrigin, groups);
  }
}
