package dev.freshet.shard;

import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.engine.hash.JoinTable;
import dev.freshet.engine.operator.BuildSide;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.task.Task;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// Gathers a join's build side on one node and indexes it, once for all the node's lanes.
final class JoinBuild extends Task {
  private final Step.Join join;
  private final Set<Integer> filteredKeys;
  private final int probingLanes;
  private final Inbox inbox;
  private final MemoryPool.Charge charge;
  private final List<Task> waiting = new CopyOnWriteArrayList<>();
  private volatile @Nullable BuildSide side;

  JoinBuild(ShardQuery query, Stage stage, Step.Join join, Set<Integer> filteredKeys) {
    super(query.tasks());
    this.join = join;
    this.filteredKeys = filteredKeys;
    this.probingLanes = query.laneCount(stage);
    this.inbox = query.resources().openBuildInbox(stage, join, this);
    this.charge = query.resources().memory().charge("a join");
  }

  void wakeWhenBuilt(Task lane) {
    waiting.add(lane);
  }

  /// The build side, or nothing until it is whole.
  @Nullable BuildSide side() {
    return side;
  }

  @Override
  protected Status step() {
    if (!inbox.isWhole()) {
      return Status.WAITING;
    }
    Deque<Batch> parts = new ArrayDeque<>();
    for (Inbox.Delivery part = inbox.poll(); part != null; part = inbox.poll()) {
      if (part.rows().size() > 0) {
        parts.add(part.rows());
        charge.add(part.rows().retainedBytes());
      }
    }
    BatchBuilder rows = new BatchBuilder(join.buildTypes());
    rows.reserve(parts.stream().mapToLong(Batch::size).sum());
    while (!parts.isEmpty()) {
      rows.appendAll(parts.remove());
    }
    BuildSide built =
        new BuildSide(
            new JoinTable(rows.build(), join.keys(), filteredKeys), join.kind(), probingLanes);
    charge.set(built.retainedBytes());
    side = built;
    waiting.forEach(Task::wake);
    return Status.DONE;
  }

  @Override
  protected void release() {
    inbox.close();
  }

  /// Frees the table, which outlives this task. Call it once every lane has ended.
  void discard() {
    side = null;
    charge.close();
  }
}
