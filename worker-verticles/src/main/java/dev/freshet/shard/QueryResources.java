package dev.freshet.shard;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.cluster.exchange.Exchanges;
import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.cluster.exchange.Outbox;
import dev.freshet.engine.operator.BuildSide;
import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.task.Task;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import java.util.List;
import java.util.Map;

/// What one query may use on one node, and its ends of exchanges there.
public record QueryResources(
    Topology topology,
    String node,
    MemoryPool memory,
    SpillSpace spill,
    Segments segments,
    Exchanges exchanges) {
  /// The same for one task, with its own count of what it spills.
  QueryResources forTask() {
    return new QueryResources(topology, node, memory, spill.fork(), segments, exchanges);
  }

  public LaneContext laneContext(Map<Integer, BuildSide> builds) {
    return new LaneContext(topology.plan().environment(), memory, spill, segments, builds);
  }

  /// The feed of a lane whose stage reads no splits. `ledger` counts deltas, if it reads any.
  public Feed openFeed(
      Stage stage, int lane, DeltaFeed.Ledger ledger, DeltaWatch watch, Task owner) {
    if (!(stage.source() instanceof Source.Receive(int exchange))) {
      return Feed.of(((Source.Values) stage.source()).rows());
    }
    Inbox.Intake intake =
        topology.plan().exchanges().get(exchange).buffered()
            ? Inbox.Intake.BUFFERED
            : Inbox.Intake.PACED;
    List<Inbox> inboxes =
        topology.inboxes(stage, exchange, node, lane).stream()
            .map(end -> openInbox(end, intake, owner))
            .toList();
    return stage.placement().mixes() && topology.rerunnableStage().isPresent()
        ? new DeltaFeed(inboxes.getFirst(), ledger, watch, memory)
        : new InboxFeed(inboxes, watch);
  }

  Inbox openBuildInbox(Stage stage, Step.Join join, Task owner) {
    return openInbox(
        new Endpoint(topology.query(), join.build(), node, stage.id(), 0),
        Inbox.Intake.WHOLE,
        owner);
  }

  Inbox openInbox(Endpoint end, Inbox.Intake intake, Exchanges.Owner owner) {
    return exchanges.inbox(end, topology.senderCount(end), intake, allowance(), owner);
  }

  Outbox openOutbox(int exchange, Stage stage, int lane, Task owner) {
    Endpoint end = new Endpoint(topology.query(), exchange, node, stage.id(), lane);
    return exchanges.outbox(
        end, topology.receivers(end), topology.routing(exchange), allowance(), owner);
  }

  private Exchanges.Allowance allowance() {
    return new Exchanges.Allowance(memory, spill, topology.plan().settings().exchangeCredit());
  }
}
