package dev.freshet.engine.operator;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.hash.GroupTable;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/// The groups of an aggregate that are in memory, and their accumulators.
final class AggregateState {
  /// Groups that keep their rows come out in smaller batches.
  private static final long BATCH_BYTES = 4 << 20;

  private final Step.Aggregate step;
  private final List<Integer> keyPositions;
  private final Scratch scratch;
  private final GroupTable table;
  private final List<Accumulator> accumulators;

  /// For each measure, the one whose accumulator stands for it. That is usually itself.
  private final int[] sources;

  AggregateState(Step.Aggregate step, Scratch scratch) {
    this.step = step;
    this.keyPositions = step.keys().stream().map(Expr.Column::id).toList();
    this.scratch = scratch;
    this.table = new GroupTable(step.keys().stream().map(Expr::type).toList());
    this.accumulators =
        step.measures().stream()
            .map(measure -> AggregateFunctions.create(measure.aggregation()))
            .toList();
    this.sources = IntStream.range(0, accumulators.size()).map(this::sourceOf).toArray();
  }

  private int sourceOf(int measure) {
    List<Integer> inputs = step.measures().get(measure).inputs();
    return IntStream.range(0, step.phase() == Step.Phase.PARTIAL ? measure : 0)
        .filter(other -> accumulators.get(measure).hasStateOf(accumulators.get(other)))
        .filter(other -> step.measures().get(other).inputs().equals(inputs))
        .findFirst()
        .orElse(measure);
  }

  /// Adds a batch of the step's input.
  void add(Batch batch) {
    scratch.reset();
    Groups groups = table.add(batch.columns(keyPositions), batch.size(), scratch);
    for (int i = 0; i < accumulators.size(); i++) {
      List<Vector> inputs = batch.columns(step.measures().get(i).inputs());
      if (step.phase().readsState()) {
        accumulators.get(i).merge(groups, inputs.getFirst(), scratch);
      } else if (sources[i] == i) {
        accumulators.get(i).add(groups, inputs, scratch);
      }
    }
  }

  /// Adds a batch of another's [#states].
  void merge(Batch states) {
    scratch.reset();
    int keys = keyPositions.size();
    Groups groups = groupsOf(states);
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators.get(i).merge(groups, states.column(keys + i), scratch);
    }
  }

  /// The group of each row of another's [#states], new groups included.
  Groups groupsOf(Batch states) {
    return table.add(states.columns().subList(0, keyPositions.size()), states.size(), scratch);
  }

  Accumulator accumulator(int measure) {
    return accumulators.get(measure);
  }

  /// Each row's keys and state, on loan, as if no two rows shared a group. Nothing is kept.
  Batch statesOfRows(Batch batch) {
    scratch.reset();
    int rows = batch.size();
    Groups apart = new Groups(Selection.all(rows).rows(), rows, rows);
    List<Vector> columns = batch.columns(keyPositions);
    for (Step.Measure measure : step.measures()) {
      Accumulator accumulator = AggregateFunctions.create(measure.aggregation());
      accumulator.add(apart, batch.columns(measure.inputs()), scratch);
      columns.add(accumulator.state(0, rows, scratch));
    }
    return new Batch(rows, columns);
  }

  int groups() {
    return table.size();
  }

  long retainedBytes() {
    long bytes = table.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }

  /// Each group's keys and mergeable state, on loan.
  Iterator<Batch> states() {
    return batches(table.keys(), false);
  }

  /// Each group's keys and values, on loan.
  Iterator<Batch> results() {
    return batches(keyPositions.isEmpty() ? new Batch(1, List.of()) : table.keys(), true);
  }

  private Iterator<Batch> batches(Batch keys, boolean finished) {
    int rows = Math.clamp(BATCH_BYTES * keys.size() / retainedBytes(), 1, Batch.ROWS);
    return IntStream.range(0, Math.ceilDiv(keys.size(), rows))
        .mapToObj(i -> read(keys, i * rows, Math.min((i + 1) * rows, keys.size()), finished))
        .iterator();
  }

  private Batch read(Batch keys, int from, int to, boolean finished) {
    scratch.reset();
    List<Vector> columns = new ArrayList<>(keys.slice(from, to, scratch).columns());
    for (int measure : sources) {
      Accumulator source = accumulators.get(measure);
      columns.add(finished ? source.result(from, to, scratch) : source.state(from, to, scratch));
    }
    return new Batch(to - from, columns);
  }
}
