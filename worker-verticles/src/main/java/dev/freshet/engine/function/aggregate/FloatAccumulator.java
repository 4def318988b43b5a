package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DoubleBuilder;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// An aggregate of FLOAT64 whose state is three doubles a group, the first of them a count.
abstract class FloatAccumulator extends ValueAccumulator {
  static final int WIDTH = 3;
  private static final StructType STATE =
      StructType.anonymous(Collections.nCopies(WIDTH, ScalarType.FLOAT64));

  private final int leastCount;

  /// The states, end to end.
  double[] cells = {};

  /// A group with fewer than `leastCount` values gives NULL.
  FloatAccumulator(int leastCount) {
    this.leastCount = leastCount;
  }

  abstract void addDoubles(Groups groups, double[] values);

  /// Merges a state that has values into the one that starts at `cell`.
  abstract void mergeState(int cell, double count, double second, double third);

  abstract double finish(double count, double second, double third);

  @Override
  final void addValues(Groups groups, FlatVector values, Allocator allocator) {
    reserve(groups.count());
    addDoubles(groups, doubles(values));
  }

  @Override
  public final void merge(Groups groups, Vector state, Allocator allocator) {
    reserve(groups.count());
    List<FlatVector> parts = ((StructVector) state.flatten(allocator)).fields();
    double[] counts = doubles(parts.get(0));
    double[] seconds = doubles(parts.get(1));
    double[] thirds = doubles(parts.get(2));
    for (int row = 0; row < groups.rows(); row++) {
      if (counts[row] > 0) {
        mergeState(groups.ids()[row] * WIDTH, counts[row], seconds[row], thirds[row]);
      }
    }
  }

  @Override
  public final Vector state(int from, int to, Allocator allocator) {
    reserve(to);
    List<FlatVector> parts = new ArrayList<>(WIDTH);
    for (int part = 0; part < WIDTH; part++) {
      double[] values = allocator.doubles(to - from);
      for (int group = from; group < to; group++) {
        values[group - from] = cells[group * WIDTH + part];
      }
      parts.add(new DoubleVector(to - from, values, null));
    }
    return new StructVector(STATE, to - from, parts, null);
  }

  @Override
  public final Vector result(int from, int to, Allocator allocator) {
    reserve(to);
    DoubleBuilder results = new DoubleBuilder();
    results.reserve(to - from);
    for (int cell = from * WIDTH; cell < to * WIDTH; cell += WIDTH) {
      if (cells[cell] < leastCount) {
        results.appendNull();
      } else {
        results.appendDouble(finish(cells[cell], cells[cell + 1], cells[cell + 2]));
      }
    }
    return results.build();
  }

  @Override
  public final long retainedBytes() {
    return 8L * cells.length;
  }

  private void reserve(int groups) {
    cells = DoubleArrays.grow(cells, groups * WIDTH);
  }

  private static double[] doubles(FlatVector vector) {
    return ((DoubleVector) vector).values();
  }
}
