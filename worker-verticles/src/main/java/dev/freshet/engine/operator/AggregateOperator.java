package dev.freshet.engine.operator;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.hash.GroupTable;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Groups rows and feeds their accumulators. In the partial phase it hands its state on and starts
/// afresh whenever that outgrows the processor's cache, so it needs little memory for any input.
final class AggregateOperator implements Operator {
  private static final long MAX_PARTIAL_BYTES = 16 << 20;

  private final Step.Aggregate step;
  private final List<Integer> keyPositions;
  private final MemoryPool.Charge charge;
  private final Scratch scratch = new Scratch();
  private GroupTable table;
  private List<Accumulator> accumulators;
  private Iterator<Batch> output = Collections.emptyIterator();

  AggregateOperator(Step.Aggregate step, MemoryPool memory) {
    this.step = step;
    this.keyPositions = step.keys().stream().map(Expr.Column::id).toList();
    this.charge = memory.charge("GROUP BY");
    this.table = newTable();
    this.accumulators = newAccumulators();
  }

  @Override
  public void accept(Batch batch) {
    scratch.reset();
    Groups groups = table.add(batch.columns(keyPositions), batch.size(), scratch);
    long bytes = table.retainedBytes();
    for (int i = 0; i < accumulators.size(); i++) {
      Accumulator accumulator = accumulators.get(i);
      List<Vector> inputs = batch.columns(step.measures().get(i).inputs());
      if (step.phase().readsState()) {
        accumulator.merge(groups, inputs.getFirst(), scratch);
      } else {
        accumulator.add(groups, inputs, scratch);
      }
      bytes += accumulator.retainedBytes();
    }
    charge.set(bytes);
    if (bytes > MAX_PARTIAL_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (step.phase().writesState()) {
      finish();
      table = newTable();
      accumulators = newAccumulators();
    }
  }

  @Override
  public void finish() {
    output = resultsSoFar();
  }

  @Override
  public @Nullable Batch poll() {
    return output.hasNext() ? output.next() : null;
  }

  Iterator<Batch> resultsSoFar() {
    boolean alwaysOneRow = keyPositions.isEmpty() && !step.phase().writesState();
    Batch keys = alwaysOneRow ? new Batch(1, List.of()) : table.keys();
    List<Accumulator> sources = accumulators;
    return IntStream.range(0, Math.ceilDiv(keys.size(), Batch.ROWS))
        .mapToObj(index -> read(keys, sources, index * Batch.ROWS))
        .iterator();
  }

  private Batch read(Batch keys, List<Accumulator> sources, int from) {
    scratch.reset();
    int to = Math.min(from + Batch.ROWS, keys.size());
    List<Vector> columns = new ArrayList<>(keys.slice(from, to, scratch).columns());
    for (Accumulator source : sources) {
      columns.add(
          step.phase().writesState()
              ? source.state(from, to, scratch)
              : source.result(from, to, scratch));
    }
    return new Batch(to - from, columns);
  }

  private GroupTable newTable() {
    return new GroupTable(step.keys().stream().map(Expr::type).toList());
  }

  private List<Accumulator> newAccumulators() {
    return step.measures().stream()
        .map(measure -> AggregateFunctions.create(measure.aggregation()))
        .toList();
  }

  @Override
  public void close() {
    charge.close();
  }
}
