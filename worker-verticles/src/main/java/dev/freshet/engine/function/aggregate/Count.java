package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.FewGroups;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;

/// COUNT and COUNTIF. The state is the count.
final class Count implements Accumulator {
  private final boolean onlyTrue;
  private long[] counts = {};

  Count(boolean onlyTrue) {
    this.onlyTrue = onlyTrue;
  }

  @Override
  public void add(Groups groups, List<Vector> inputs, Allocator allocator) {
    Rows all = new Rows(groups, inputs);
    Rows rows = inputs.isEmpty() ? all : all.withoutNulls(allocator);
    if (onlyTrue) {
      merge(rows.groups(), rows.inputs().getFirst(), allocator); // TRUE is held as 1.
    } else {
      countRows(rows.groups());
    }
  }

  private void countRows(Groups groups) {
    long[] totals = reserve(groups.count());
    if (groups.count() == 1) {
      totals[0] += groups.rows();
      return;
    }
    FewGroups few = groups.few();
    if (few != null) {
      for (int group = 0; group < groups.count(); group++) {
        totals[group] += few.size(group);
      }
    } else {
      int[] ids = groups.ids();
      for (int row = 0; row < groups.rows(); row++) {
        totals[ids[row]]++;
      }
    }
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    long[] values = ((LongVector) state.flatten(allocator)).values();
    LongOperation.ADD.fold(groups, values, reserve(groups.count()));
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    long[] values = allocator.longs(to - from);
    System.arraycopy(reserve(to), from, values, 0, to - from);
    return new LongVector(ScalarType.INT64, to - from, values, null);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    return state(from, to, allocator);
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }

  private long[] reserve(int groups) {
    counts = LongArrays.grow(counts, groups);
    return counts;
  }
}
