package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.List;

/// An accumulator of one argument that skips NULLs.
abstract class ValueAccumulator implements Accumulator {
  @Override
  public final void add(Groups groups, List<Vector> inputs, Allocator allocator) {
    Rows rows = new Rows(groups, inputs).withoutNulls(allocator);
    if (rows.groups().rows() > 0) {
      addValues(rows.groups(), rows.inputs().getFirst().flatten(allocator), allocator);
    }
  }

  /// Adds one or more values, none of them NULL.
  abstract void addValues(Groups groups, FlatVector values, Allocator allocator);
}
