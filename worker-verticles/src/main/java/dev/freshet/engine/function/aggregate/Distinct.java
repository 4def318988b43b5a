package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.engine.hash.GroupTable;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// DISTINCT for any aggregate: keeps each group's distinct inputs, and aggregates them when asked.
final class Distinct implements Accumulator {
  private final Supplier<Accumulator> aggregate;

  /// Keyed by the group's id, then the inputs.
  private final GroupTable seen;

  private final RowLists lists;

  /// For COUNT, whose state is small: the aggregate of the first `counted` of `seen`. Going through
  /// those in order is far cheaper than following each group's list.
  private final @Nullable Accumulator counts;

  private int counted;
  private int groupCount;

  Distinct(Aggregation call, Supplier<Accumulator> aggregate) {
    this.aggregate = aggregate;
    this.seen =
        new GroupTable(
            Stream.<Type>concat(Stream.of(ScalarType.INT64), call.inputTypes().stream()).toList());
    this.lists = new RowLists(call);
    this.counts = call.function().equals("count") ? aggregate.get() : null;
  }

  @Override
  public void add(Groups groups, List<Vector> inputs, Allocator allocator) {
    long[] ids = allocator.longs(groups.rows());
    for (int row = 0; row < groups.rows(); row++) {
      ids[row] = groups.ids()[row];
    }
    List<Vector> keys = new ArrayList<>(inputs);
    keys.addFirst(new LongVector(ScalarType.INT64, groups.rows(), ids, null));
    groupCount = Math.max(groupCount, groups.count());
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
    if (counts != null) {
      countTheRest(counts);
      return counts.result(from, to, allocator);
    }
    Accumulator accumulator = aggregate.get();
    RowLists.replay(state(from, to, allocator), accumulator);
    return accumulator.result(0, to - from, allocator);
  }

  private void countTheRest(Accumulator target) {
    Scratch scratch = new Scratch();
    Batch keys = seen.keys();
    while (counted < keys.size()) {
      scratch.reset();
      Batch rows = keys.slice(counted, Math.min(counted + Batch.ROWS, keys.size()), scratch);
      long[] owners = ((LongVector) rows.column(0)).values();
      int[] ids = scratch.ints(rows.size());
      for (int row = 0; row < rows.size(); row++) {
        ids[row] = (int) owners[row];
      }
      List<Vector> inputs = rows.columns().subList(1, rows.columns().size());
      target.add(new Groups(ids, rows.size(), groupCount), inputs, scratch);
      counted += rows.size();
    }
  }

  @Override
  public long retainedBytes() {
    return seen.retainedBytes() + lists.retainedBytes() + (counts == null ? 0 : 8L * groupCount);
  }
}
