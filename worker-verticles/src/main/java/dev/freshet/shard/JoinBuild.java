package dev.freshet.shard;

import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.engine.operator.BuildCollector;
import dev.freshet.engine.operator.BuildSide;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.task.Task;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.spill.SpillSpace;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// Gathers a join's build side on one node, once for all the node's lanes.
final class JoinBuild extends Task {
  private final ShardQuery query;
  private final Step.Join join;
  private final Set<Integer> filteredKeys;
  private final int probingLanes;
  private final boolean splitsMayRerun;
  private final SpillSpace spill;
  private final Inbox inbox;
  private final BuildCollector rows;
  private final List<Task> waiting = new CopyOnWriteArrayList<>();
  private volatile @Nullable BuildSide side;

  JoinBuild(ShardQuery query, Stage stage, Step.Join join, Set<Integer> filteredKeys) {
    super(query.tasks());
    QueryResources resources = query.resources().forTask();
    this.query = query;
    this.join = join;
    this.filteredKeys = filteredKeys;
    this.probingLanes = query.laneCount(stage);
    this.splitsMayRerun = query.topology().rerunnableStage().filter(stage::equals).isPresent();
    this.spill = resources.spill();
    this.inbox = resources.openBuildInbox(stage, join, this);
    this.rows = new BuildCollector(join, resources.memory(), spill);
  }

  void wakeWhenBuilt(Task lane) {
    waiting.add(lane);
  }

  /// The build side, or nothing until it is whole.
  @Nullable BuildSide side() {
    return side;
  }

  long spilledBytes() {
    return spill.writtenBytes();
  }

  @Override
  protected Status step() {
    if (rows.spill()) {
      if (splitsMayRerun) {
        throw new FreshetException(Reason.JOIN_SPILLED, "A join outgrew memory; run it again");
      }
      return Status.READY;
    }
    Inbox.Delivery part = inbox.poll();
    if (part != null) {
      rows.add(part.rows());
      return Status.READY;
    }
    if (!inbox.isExhausted()) {
      return Status.WAITING;
    }
    BuildSide built = rows.finish(filteredKeys, probingLanes, this::wakeLanes);
    if (query.sendsDeltas()) {
      boolean pairsRows = join.kind() == JoinKind.INNER || join.kind() == JoinKind.LEFT;
      query.report(
          new Report.Built(
              query.id(), join.build(), built.isSpilled(), pairsRows && !built.isUnique()));
    }
    side = built;
    wakeLanes();
    return Status.DONE;
  }

  private void wakeLanes() {
    waiting.forEach(Task::wake);
  }

  @Override
  protected void release() {
    inbox.close();
  }

  /// Frees the build side, which outlives this task. Call it once every lane has ended.
  void discard() {
    BuildSide built = side;
    side = null;
    if (built != null) {
      built.close();
    }
    rows.close();
  }
}
