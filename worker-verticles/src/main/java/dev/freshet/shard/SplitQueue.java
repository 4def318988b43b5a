package dev.freshet.shard;

import dev.freshet.engine.plan.Split;
import dev.freshet.engine.task.Task;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// The splits of one stage that a node has been granted and not yet begun. It asks for more while
/// its lanes still have some to go on with.
final class SplitQueue {
  /// A split, and its number among its stage's.
  record Entry(int id, Split split) {}

  private final int laneCount;
  private final Runnable askForMore;
  private final Queue<Entry> entries = new ArrayDeque<>();
  private final List<Task> lanes = new CopyOnWriteArrayList<>();
  private boolean awaitingGrant = true;
  private boolean complete;
  private int lowWater;

  SplitQueue(int lanes, Runnable askForMore) {
    this.laneCount = lanes;
    this.askForMore = askForMore;
  }

  void wakeOnGrant(Task lane) {
    lanes.add(lane);
  }

  synchronized void add(Order.Grant grant) {
    for (int i = 0; i < grant.ids().size(); i++) {
      entries.add(new Entry(grant.ids().get(i), grant.splits().get(i)));
    }
    lowWater = Math.max(laneCount, grant.ids().size() / 2);
    awaitingGrant = false;
    complete = grant.last();
    lanes.forEach(Task::wake);
  }

  synchronized @Nullable Entry poll() {
    Entry entry = entries.poll();
    if (entries.size() <= lowWater && !complete && !awaitingGrant) {
      awaitingGrant = true;
      askForMore.run();
    }
    return entry;
  }

  synchronized boolean isExhausted() {
    return complete && entries.isEmpty();
  }
}
