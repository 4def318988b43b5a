package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.engine.hash.GroupTable;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// DISTINCT for any aggregate: keeps each group's distinct inputs, and aggregates them when asked.
final class Distinct implements Accumulator {
  private final Supplier<Accumulator> aggregate;

  /// Keyed by the group's id, then the inputs.
  private final GroupTable seen;

  private final RowLists lists;

  Distinct(Aggregation call, Supplier<Accumulator> aggregate) {
    this.aggregate = aggregate;
    this.seen =
        new GroupTable(
            Stream.<Type>concat(Stream.of(ScalarType.INT64), call.inputTypes().stream()).toList());
    this.lists = new RowLists(call);
  }

  @Override
  public void add(Groups groups, List<Vector> inputs, Allocator allocator) {
    long[] ids = allocator.longs(groups.rows());
    for (int row = 0; row < groups.rows(); row++) {
      ids[row] = groups.ids()[row];
    }
    List<Vector> keys = new ArrayList<>(inputs);
    keys.addFirst(new LongVector(ScalarType.INT64, groups.rows(), ids, null));
    int known = seen.size();
    seen.add(keys, groups.rows(), allocator);
    long[] owners = ((LongVector) seen.keys().column(0)).values();
    for (int key = known; key < seen.size(); key++) {
      lists.append((int) owners[key]);
    }
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    RowLists.replay(groups, (ArrayVector) state.flatten(allocator), this);
  }

  @Override
  public ArrayVector state(int from, int to, Allocator allocator) {
    List<Vector> keys = seen.keys().columns();
    return lists.read(from, to, keys.subList(1, keys.size()), allocator);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    Accumulator accumulator = aggregate.get();
    RowLists.replay(state(from, to, allocator), accumulator);
    return accumulator.result(0, to - from, allocator);
  }

  @Override
  public long retainedBytes() {
    return seen.retainedBytes() + lists.retainedBytes();
  }
}
