package dev.freshet.engine.operator;

import static java.util.Collections.emptyIterator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.PartitionWriter;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Groups rows or partial state, and gives each group's values.
///
/// State that outgrows its share of memory goes to disk in partitions by key, and the operator
/// starts afresh. Each partition is later merged in a round of its own, which may spill in turn. A
/// group that is too large by itself is left to [LargeGroups].
final class AggregateOperator implements Operator {
  /// Keys that are still together at this depth have one hash, and no further round parts them.
  private static final int MAX_LEVEL = 12;

  private final Step.Aggregate step;
  private final LaneContext context;
  private final boolean hasDistinct;
  private final MemoryPool.Charge charge;
  private final SpillFile file;
  private final Scratch scratch = new Scratch();
  private final Deque<Partition> partitions = new ArrayDeque<>();
  private AggregateState state;
  private boolean finished;

  /// What this round reads. The first reads the input, at level 0.
  private Partition round = new Partition(List.of(), 0);

  private boolean roundIsOpen = true;
  private Iterator<Block> input = emptyIterator();
  private Iterator<Batch> output = emptyIterator();

  /// Where this round's state goes, once it has had to spill.
  private @Nullable PartitionWriter overflow;

  private Iterator<Batch> evicted = emptyIterator();

  private @Nullable LargeGroups large;

  private record Partition(List<Block> blocks, int level) {}

  AggregateOperator(Step.Aggregate step, LaneContext context) {
    this.step = step;
    this.context = context;
    this.hasDistinct = step.measures().stream().anyMatch(each -> each.aggregation().distinct());
    this.charge = context.memory().charge("GROUP BY");
    this.file = context.spill().newFile();
    this.state = new AggregateState(step, scratch);
  }

  @Override
  public void accept(Batch batch) {
    state.add(batch);
    if (context.spill().isForced() && !step.keys().isEmpty()) {
      evict();
    } else {
      keepWithinShare();
    }
  }

  private void keepWithinShare() {
    long bytes = MemoryPool.withRoomToGrow(state.retainedBytes());
    boolean indivisible = state.groups() <= 1 || round.level() == MAX_LEVEL;
    if (indivisible && !hasDistinct) {
      charge.set(bytes);
    } else if (!charge.trySet(bytes)) {
      if (indivisible && round.level() > 0 && overflow == null) {
        startOverAsLarge();
      } else {
        evict();
      }
    }
  }

  private void startOverAsLarge() {
    state = new AggregateState(step, scratch);
    charge.set(0);
    input = emptyIterator();
    roundIsOpen = false;
    large = new LargeGroups(step, round.blocks(), context);
  }

  private void evict() {
    if (overflow == null) {
      List<Integer> keys = IntStream.range(0, step.keys().size()).boxed().toList();
      overflow = new PartitionWriter(file, keys, round.level(), context.memory());
    }
    evicted = state.states();
    state = new AggregateState(step, scratch);
  }

  @Override
  public void finish() {
    finished = true;
  }

  @Override
  public @Nullable Batch poll() {
    if (output.hasNext()) {
      return output.next();
    }
    if (large != null) {
      return nextOf(large);
    }
    if (overflow != null && evicted.hasNext()) {
      overflow.add(evicted.next());
      if (!evicted.hasNext()) {
        evicted = emptyIterator();
        charge.set(0);
      }
    } else if (!finished) {
      return null;
    } else if (input.hasNext()) {
      state.merge(input.next().read());
      keepWithinShare();
    } else if (roundIsOpen) {
      endRound();
    } else if (!partitions.isEmpty()) {
      startRound(partitions.pop());
    } else {
      return null;
    }
    return Batch.EMPTY;
  }

  private Batch nextOf(LargeGroups groups) {
    Batch results = groups.next();
    if (results != null) {
      return results;
    }
    groups.close();
    large = null;
    return Batch.EMPTY;
  }

  private void startRound(Partition partition) {
    output = emptyIterator();
    charge.set(0);
    input = partition.blocks().iterator();
    round = partition;
    roundIsOpen = true;
  }

  private void endRound() {
    if (overflow == null) {
      output = state.results();
      state = new AggregateState(step, scratch);
      roundIsOpen = false;
    } else if (state.groups() > 0) {
      evict();
    } else {
      overflow.finish().stream()
          .filter(blocks -> !blocks.isEmpty())
          .forEach(blocks -> partitions.push(new Partition(blocks, round.level() + 1)));
      overflow = null;
      roundIsOpen = false;
    }
  }

  /// The values of the input so far, unless some of its state is on disk.
  Optional<Iterator<Batch>> resultsSoFar() {
    return overflow == null ? Optional.of(state.results()) : Optional.empty();
  }

  @Override
  public void close() {
    charge.close();
    if (overflow != null) {
      overflow.close();
    }
    if (large != null) {
      large.close();
    }
    file.close();
  }
}
