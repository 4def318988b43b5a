package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The aggregates that keep their rows, and take ORDER BY and LIMIT.
final class Collect implements Accumulator {
  private final Aggregation call;
  private final boolean skipsNulls;
  private final Finisher finisher;
  private BatchBuilder rows;
  private RowLists lists;

  /// With a LIMIT, the number of rows at which those beyond it are dropped.
  private long trimAt = Batch.ROWS;

  /// Makes the results from each group's rows, which are in order and within the limit.
  @FunctionalInterface
  interface Finisher {
    /// `lists` gives each group's range of the `arguments`.
    FlatVector finish(Type resultType, ArrayVector lists, List<FlatVector> arguments);
  }

  Collect(Aggregation call, boolean skipsNulls, Finisher finisher) {
    this.call = call;
    this.skipsNulls = skipsNulls;
    this.finisher = finisher;
    this.rows = new BatchBuilder(call.inputTypes());
    this.lists = new RowLists(call);
  }

  @Override
  public void add(Groups groups, List<Vector> inputs, Allocator allocator) {
    Rows all = new Rows(groups, inputs);
    Rows added = skipsNulls ? all.withoutNulls(allocator) : all;
    rows.appendAll(new Batch(added.groups().rows(), added.inputs()));
    for (int row = 0; row < added.groups().rows(); row++) {
      lists.append(added.groups().ids()[row]);
    }
    if (isLimited() && rows.size() > trimAt) {
      trim(groups.count());
    }
  }

  private void trim(int groups) {
    ArrayVector kept = state(0, groups, Allocator.HEAP);
    rows = new BatchBuilder(call.inputTypes());
    lists = new RowLists(call);
    trimAt = Long.MAX_VALUE;
    RowLists.replay(kept, this);
    trimAt = 2L * Math.max(Math.max(rows.size(), groups), Batch.ROWS);
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    RowLists.replay(groups, (ArrayVector) state.flatten(allocator), this);
  }

  @Override
  public ArrayVector state(int from, int to, Allocator allocator) {
    return isLimited()
        ? orderedAndLimited(from, to, allocator)
        : lists.read(from, to, rows.build().columns(), allocator);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    ArrayVector chosen = orderedAndLimited(from, to, allocator);
    return finisher.finish(call.type(), chosen, fields(chosen).subList(0, call.arity()));
  }

  private ArrayVector orderedAndLimited(int from, int to, Allocator allocator) {
    ArrayVector all = lists.read(from, to, rows.build().columns(), allocator);
    FlatVector elements = all.elements();
    if (!call.order().isEmpty()) {
      elements = elements.take(orderWithinLists(all, allocator), elements.size(), allocator);
    }
    int[] ends = allocator.ints(all.size());
    for (int list = 0; list < all.size(); list++) {
      ends[list] = all.starts()[list] + (int) Math.min(all.length(list), call.limit());
    }
    return new ArrayVector(all.type(), all.size(), elements, all.starts(), ends, null);
  }

  /// Sorts by list first, which leaves each list's range where it was.
  private int[] orderWithinLists(ArrayVector all, Allocator allocator) {
    int size = all.elements().size();
    long[] owners = allocator.longs(size);
    for (int list = 0; list < all.size(); list++) {
      Arrays.fill(owners, all.starts()[list], all.ends()[list], list);
    }
    List<Vector> columns = new ArrayList<>(fields(all));
    List<SortKey> keys = new ArrayList<>(call.order());
    keys.addFirst(SortKey.ascending(columns.size()));
    columns.add(new LongVector(ScalarType.INT64, size, owners, null));
    return RowSorter.sort(new Batch(size, columns), keys);
  }

  @Override
  public long retainedBytes() {
    return rows.retainedBytes() + lists.retainedBytes();
  }

  private boolean isLimited() {
    return call.limit() != Long.MAX_VALUE;
  }

  private static List<FlatVector> fields(ArrayVector lists) {
    return ((StructVector) lists.elements()).fields();
  }
}
