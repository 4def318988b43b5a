package dev.freshet.server.mixer;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.operator.Pipeline;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.task.Task;
import dev.freshet.engine.task.TaskGroup;
import dev.freshet.shard.Feed;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.shard.QueryResources;
import dev.freshet.shard.Topology;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Emitter;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Runs the last stage in the gateway. It gives rows only on demand; while it waits it takes no
/// parcel, so the shards run out of credit and their scans stop.
final class MixerLane extends Task {
  private final Stage stage;
  private final LaneContext context;
  private final Feed feed;
  private final Reporter reporter;
  private final AtomicLong demand = new AtomicLong();
  private final AtomicInteger splitsRead = new AtomicInteger();
  private volatile @Nullable Emitter<QueryEvent> emitter;
  private @Nullable Pipeline pipeline;
  private @Nullable Batch waitingRows;
  private long rowsOut;

  MixerLane(TaskGroup group, NodeRuntime node, Topology topology, Reporter reporter) {
    super(group);
    this.stage = topology.plan().mixerStage();
    QueryResources resources = node.resourcesFor(topology.plan());
    this.context = resources.laneContext(Map.of());
    this.reporter = reporter;
    if (stage.source() instanceof Source.Receive(int exchange)) {
      Endpoint end = topology.lanes(stage, exchange).getFirst();
      feed =
          Feed.of(
              node.exchanges()
                  .inbox(
                      end,
                      topology.senderCount(end),
                      Inbox.Intake.PACED,
                      resources.allowance(),
                      this));
    } else {
      feed = Feed.of(((Source.Values) stage.source()).rows());
    }
  }

  void emitTo(Emitter<QueryEvent> subscriber) {
    emitter = subscriber;
  }

  void request(long events) {
    demand.accumulateAndGet(events, (left, more) -> left + more < 0 ? Long.MAX_VALUE : left + more);
    wake();
  }

  void progressed(int splits) {
    splitsRead.addAndGet(splits);
    wake();
  }

  long rowsOut() {
    return rowsOut;
  }

  @Override
  protected Status step() {
    if (pipeline == null) {
      pipeline = new Pipeline(stage.steps(), context);
    }
    if (waitingRows != null) {
      if (demand.get() == 0) {
        return Status.WAITING;
      }
      rowsOut += waitingRows.size();
      emit(new QueryEvent.Rows(waitingRows.copy()));
      waitingRows = null;
    } else if (pipeline.isDone()) {
      requireNonNull(emitter).onComplete();
      return Status.DONE;
    } else if (pipeline.needsInput()) {
      return read(pipeline);
    } else {
      waitingRows = pipeline.advance();
    }
    return Status.READY;
  }

  private Status read(Pipeline into) {
    int merged = feed.takeWholeSplits().size();
    reporter.merged(merged);
    int read = splitsRead.addAndGet(merged);
    if (rowsOut == 0 && demand.get() > 0) {
      reporter
          .poll(read, () -> PartialResult.compute(into, stage.steps(), context))
          .ifPresent(this::emit);
    }
    Batch batch = feed.poll();
    if (batch != null) {
      into.accept(batch);
    } else if (feed.isExhausted()) {
      into.finish();
    } else {
      return Status.WAITING;
    }
    return Status.READY;
  }

  private void emit(QueryEvent event) {
    demand.decrementAndGet();
    requireNonNull(emitter).onNext(event);
  }

  @Override
  protected void release() {
    feed.close();
    if (pipeline != null) {
      pipeline.close();
    }
  }
}
