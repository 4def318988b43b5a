package dev.freshet.shard;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.exchange.Outbox;
import dev.freshet.engine.operator.BuildSide;
import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.operator.Pipeline;
import dev.freshet.engine.operator.SplitReader;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.task.Task;
import dev.freshet.storage.vector.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One thread's worth of a stage: it moves batches from its feed, through its own operators, to its
/// outboxes, for as long as it has both input and credit.
///
/// On the way to the mixer its output is cut into deltas, each the whole of some splits.
final class Lane extends Task {
  /// How long an intermediate mixer waits for more deltas to merge before it passes them on.
  private static final long LINGER_MILLIS = 5;

  private final ShardQuery query;
  private final QueryResources resources;
  private final Stage stage;
  private final int number;
  private final Map<Integer, JoinBuild> builds;
  private final Function<LaneContext, Feed> feeds;
  private final List<Outbox> outboxes;
  private final boolean feedsMixer;
  private final SplitTally tally;
  private final LaneMeter meter = new LaneMeter();

  private @Nullable Feed feed;
  private @Nullable Pipeline pipeline;
  private long rowsOutAtLastDelta;
  private boolean flushing;
  private CompletableFuture<?> linger = CompletableFuture.completedFuture(null);
  private boolean lingered;

  Lane(ShardQuery query, Stage stage, int number) {
    super(query.tasks());
    Topology topology = query.topology();
    this.query = query;
    this.resources = query.resources().forTask();
    this.stage = stage;
    this.number = number;
    this.builds = query.buildsFor(stage);
    this.feedsMixer = topology.feedsMixer(stage);
    this.tally =
        new SplitTally(query.reportNanos(), feedsMixer && topology.rerunnableStage().isPresent());
    this.outboxes =
        stage.outputs().stream()
            .map(exchange -> resources.openOutbox(exchange, stage, number, this))
            .toList();
    builds.values().forEach(build -> build.wakeWhenBuilt(this));
    if (stage.source().hasSplits()) {
      SplitQueue splits = query.splitQueue(stage);
      splits.wakeOnGrant(this);
      feeds = context -> new SplitFeed(splits, SplitReader.of(stage, context), query.counters());
    } else {
      Feed opened = resources.openFeed(stage, number, DeltaFeed.Ledger.OPEN, DeltaWatch.NONE, this);
      feed = opened;
      feeds = _ -> opened;
    }
  }

  @Override
  protected Status step() {
    meter.resume();
    if (feed != null && feed.spill()) {
      meter.read(0);
      return Status.READY;
    }
    if (feed == null || pipeline == null) {
      return open();
    }
    if (pipeline.isDone()) {
      tally.add(feed.takeWholeSplits(), false);
      List<Integer> splits = report();
      outboxes.forEach(outbox -> outbox.end(splits));
      meter.wrote(0);
      return Status.DONE;
    }
    for (Outbox outbox : outboxes) {
      if (!outbox.isWritable()) {
        return Status.WAITING;
      }
    }
    if (pipeline.needsInput()) {
      return flushing ? endDelta() : read(feed, pipeline);
    }
    if (pipeline.isWaiting()) {
      return Status.WAITING;
    }
    Batch output = pipeline.advance();
    meter.computed();
    if (output != null) {
      outboxes.forEach(outbox -> outbox.write(output));
      meter.wrote(output.size());
    }
    return Status.READY;
  }

  /// Makes the operators, once the build sides that they need are whole.
  private Status open() {
    Map<Integer, BuildSide> sides = new HashMap<>();
    for (Map.Entry<Integer, JoinBuild> build : builds.entrySet()) {
      BuildSide side = build.getValue().side();
      if (side == null) {
        return Status.WAITING;
      }
      sides.put(build.getKey(), side);
    }
    LaneContext context = resources.laneContext(sides);
    feed = feeds.apply(context);
    pipeline = new Pipeline(stage.steps(), context);
    meter.computed();
    return Status.READY;
  }

  private Status read(Feed from, Pipeline into) {
    if (tally.add(from.takeWholeSplits(), meter.rowsOut() > rowsOutAtLastDelta)
        && !(feedsMixer && into.defersRows())) {
      return beginFlush(into);
    }
    Batch batch = from.poll();
    meter.read(batch == null ? 0 : batch.size());
    if (batch != null) {
      into.accept(batch);
    } else if (from.isExhausted()) {
      into.finish();
    } else {
      return tally.isOwed() && hasLingered() ? beginFlush(into) : Status.WAITING;
    }
    meter.computed();
    return Status.READY;
  }

  private boolean hasLingered() {
    if (stage.placement() == Stage.Placement.RELAY && !lingered) {
      lingered = true;
      linger =
          new CompletableFuture<>().completeOnTimeout(null, LINGER_MILLIS, TimeUnit.MILLISECONDS);
      var _ = linger.thenRun(this::wake);
    }
    return linger.isDone();
  }

  private Status beginFlush(Pipeline steps) {
    if (feedsMixer && query.sendsDeltas()) {
      steps.flush();
    }
    flushing = true;
    return Status.READY;
  }

  private Status endDelta() {
    List<Integer> splits = report();
    if (feedsMixer) {
      outboxes.forEach(outbox -> outbox.flush(splits));
    }
    meter.wrote(0);
    rowsOutAtLastDelta = meter.rowsOut();
    flushing = false;
    lingered = false;
    return Status.READY;
  }

  /// Tells the mixer of the splits read, or returns them if they are to go with their rows.
  private List<Integer> report() {
    List<Integer> splits = tally.take(meter.rowsOut() - rowsOutAtLastDelta);
    if (feedsMixer) {
      return splits;
    }
    if (query.reportNanos() >= 0 && !splits.isEmpty()) {
      query.report(new Report.Progressed(query.id(), splits.size()));
    }
    return List.of();
  }

  /// The first lane answers for the build sides, which it shares with the others.
  private long spilledBytes() {
    long bytes = resources.spill().writtenBytes();
    for (Step.Join join : number == 0 ? stage.joins() : List.<Step.Join>of()) {
      bytes += requireNonNull(builds.get(join.build())).spilledBytes();
    }
    return bytes;
  }

  @Override
  protected void release() {
    LaneStats.Scanned scanned =
        feed instanceof SplitFeed scan ? scan.scanned() : LaneStats.Scanned.NOTHING;
    query.record(
        meter.stats(
            stage.id(),
            scanned,
            outboxes.stream().mapToLong(Outbox::bytesShuffled).sum(),
            spilledBytes()));
    outboxes.forEach(Outbox::close);
    // Closes both, and lets go of their memory while the rest of the query runs.
    try (Feed _ = feed;
        Pipeline _ = pipeline) {
      feed = null;
      pipeline = null;
    }
  }
}
