package dev.freshet.server.mixer;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.operator.Pipeline;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.task.Task;
import dev.freshet.engine.task.TaskGroup;
import dev.freshet.shard.DeltaFeed;
import dev.freshet.shard.Feed;
import dev.freshet.shard.LaneMeter;
import dev.freshet.shard.LaneStats;
import dev.freshet.shard.QueryResources;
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
  private final Evidence evidence;
  private final LaneMeter meter = new LaneMeter();
  private final AtomicLong demand = new AtomicLong();
  private final AtomicInteger splitsRead = new AtomicInteger();
  private volatile @Nullable Emitter<QueryEvent> emitter;
  private @Nullable Pipeline pipeline;
  private @Nullable Batch waitingRows;

  MixerLane(
      TaskGroup group,
      QueryResources resources,
      DeltaFeed.Ledger ledger,
      Reporter reporter,
      Evidence evidence) {
    super(group);
    this.stage = resources.topology().plan().mixerStage();
    this.context = resources.laneContext(Map.of());
    this.reporter = reporter;
    this.evidence = evidence;
    this.feed = resources.openFeed(stage, 0, ledger, evidence.watch(), this);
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

  LaneStats stats() {
    return meter.stats(stage.id(), LaneStats.Scanned.NOTHING, 0, context.spill().writtenBytes());
  }

  @Override
  protected Status step() {
    meter.resume();
    if (feed.spill()) {
      meter.read(0);
      return Status.READY;
    }
    if (pipeline == null) {
      pipeline = new Pipeline(stage.steps(), context);
    }
    if (waitingRows != null) {
      if (demand.get() == 0) {
        return Status.WAITING;
      }

      emitRows(waitingRows);
    } else if (pipeline.isDone()) {
      requireNonNull(emitter).onComplete();
      return Status.DONE;
    } else if (pipeline.needsInput()) {
      return read(pipeline);
    } else {
      waitingRows = pipeline.advance();
      meter.computed();
      // In the same turn, or every query could make a large batch before any was counted.
      if (waitingRows != null && demand.get() > 0) {
        emitRows(waitingRows);
      }
    }
    return Status.READY;
  }

  private void emitRows(Batch rows) {
    emit(new QueryEvent.Rows(rows.copy()));
    meter.wrote(rows.size());
    waitingRows = null;
  }

  private Status read(Pipeline into) {
    Batch known = evidence.nextKnownState();
    if (known != null) {
      into.accept(known);
      return Status.READY;
    }
    int merged = feed.takeWholeSplits().size();
    reporter.merged(merged);
    int read = splitsRead.addAndGet(merged);
    if (meter.rowsOut() == 0 && demand.get() > 0) {
      reporter
          .poll(
              read,
              () -> PartialResult.compute(into, stage.steps(), context, evidence.projection()))
          .ifPresent(this::emit);
    }
    meter.computed();
    Batch batch = feed.poll();
    meter.read(batch == null ? 0 : batch.size());
    if (batch != null) {
      into.accept(batch);
    } else if (feed.isExhausted()) {
      into.finish();
    } else {
      return Status.WAITING;
    }
    meter.computed();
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
