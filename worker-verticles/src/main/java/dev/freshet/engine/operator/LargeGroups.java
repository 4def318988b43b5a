package dev.freshet.engine.operator;

import static java.util.Collections.emptyIterator;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Step.Measure;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finishes spilled groups of which one has more DISTINCT values than fit in memory.
///
/// It takes the measures one by one. A DISTINCT one's state lists its values, with repeats between
/// blocks. They are grouped by an aggregate of their own, which can spill, and what comes out of
/// that goes to a plain accumulator.
final class LargeGroups implements AutoCloseable {
  private final Step.Aggregate step;
  private final List<Block> blocks;
  private final LaneContext context;
  private final MemoryPool.Charge charge;
  private final Scratch scratch = new Scratch();
  private final AggregateState state;
  private int measure = -1;
  private Iterator<Block> unread = emptyIterator();
  private long blockBytes;

  /// Rows of a group's number and one of its values, and what rids them of repeats.
  private Iterator<Batch> values = emptyIterator();

  private @Nullable AggregateOperator distinct;
  private boolean valuesEnded;
  private @Nullable Iterator<Batch> results;

  LargeGroups(Step.Aggregate step, List<Block> blocks, LaneContext context) {
    this.step = step;
    this.blocks = blocks;
    this.context = context;
    this.charge = context.memory().charge("GROUP BY");
    List<Measure> plain =
        step.measures().stream()
            .map(each -> new Measure(each.aggregation().withoutDistinct(), each.inputs()))
            .toList();
    this.state = new AggregateState(new Step.Aggregate(step.phase(), step.keys(), plain), scratch);
  }

  /// The next results, on loan and perhaps none; or nothing at the end.
  @Nullable Batch next() {
    if (results != null) {
      return results.hasNext() ? results.next() : null;
    }
    scratch.reset();
    Batch unique = distinct == null ? null : distinct.poll();
    if (unique != null) {
      accumulate(unique);
    } else if (distinct != null && values.hasNext()) {
      distinct.accept(values.next());
    } else if (unread.hasNext()) {
      read(unread.next());
    } else if (distinct != null && !valuesEnded) {
      distinct.finish();
      valuesEnded = true;
    } else {
      startNextMeasure();
    }
    charge.set(MemoryPool.withRoomToGrow(state.retainedBytes()) + blockBytes);
    return Batch.EMPTY;
  }

  private void startNextMeasure() {
    close();
    if (++measure == step.measures().size()) {
      results = state.results();
      return;
    }
    unread = blocks.iterator();
    valuesEnded = false;
    Aggregation call = step.measures().get(measure).aggregation();
    if (call.distinct()) {
      List<Expr.Column> keys = new ArrayList<>(List.of(new Expr.Column(0, ScalarType.INT64)));
      for (Type type : call.inputTypes()) {
        keys.add(new Expr.Column(keys.size(), type));
      }
      distinct =
          new AggregateOperator(new Step.Aggregate(Step.Phase.SINGLE, keys, List.of()), context);
    }
  }

  private void read(Block block) {
    Batch states = block.read();
    blockBytes = block.bytes();
    Groups groups = state.groupsOf(states);
    Vector column = states.column(step.keys().size() + measure);
    if (distinct == null) {
      state.accumulator(measure).merge(groups, column, scratch);
      return;
    }
    ArrayVector lists = (ArrayVector) column;
    int[] ids = Arrays.copyOf(groups.ids(), groups.rows());
    values =
        IntStream.range(0, Math.ceilDiv(lists.elements().size(), Batch.ROWS))
            .mapToObj(index -> values(lists, ids, index * Batch.ROWS))
            .iterator();
  }

  /// A batch of the elements of lists that lie end to end, each after the group of its list.
  private static Batch values(ArrayVector lists, int[] groups, int from) {
    StructVector elements = (StructVector) lists.elements();
    int to = Math.min(from + Batch.ROWS, elements.size());
    long[] owners = new long[to - from];
    int list = 0;
    for (int element = from; element < to; element++) {
      while (lists.ends()[list] <= element) {
        list++;
      }
      owners[element - from] = groups[list];
    }
    Batch all = new Batch(elements.size(), List.copyOf(elements.fields()));
    List<Vector> columns = new ArrayList<>(all.slice(from, to, Allocator.HEAP).columns());
    columns.addFirst(new LongVector(ScalarType.INT64, owners.length, owners, null));
    return new Batch(owners.length, columns);
  }

  private void accumulate(Batch unique) {
    if (unique.size() == 0) {
      return;
    }
    long[] owners = ((LongVector) unique.column(0).flatten(scratch)).values();
    int[] ids = scratch.ints(unique.size());
    for (int row = 0; row < unique.size(); row++) {
      ids[row] = (int) owners[row];
    }
    List<Vector> inputs = unique.columns().subList(1, unique.columns().size());
    state.accumulator(measure).add(new Groups(ids, unique.size(), state.groups()), inputs, scratch);
  }

  @Override
  public void close() {
    charge.close();
    if (distinct != null) {
      distinct.close();
      distinct = null;
    }
  }
}
