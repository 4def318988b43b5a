package dev.freshet.shard;

import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.cluster.exchange.Outbox;
import dev.freshet.engine.operator.BuildSide;
import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.operator.Pipeline;
import dev.freshet.engine.operator.SplitReader;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.task.Task;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One thread's worth of a stage: it moves batches from its feed, through its own operators, to its
/// outboxes, for as long as it has both input and credit.
final class Lane extends Task {
  private final ShardQuery query;
  private final Stage stage;
  private final Map<Integer, JoinBuild> builds;
  private final Function<LaneContext, Feed> feeds;
  private final List<Outbox> outboxes;
  private final boolean sendsDeltas;
  private final @Nullable Inbox inbox;

  private @Nullable Feed feed;
  private @Nullable Pipeline pipeline;

  /// Splits read since the last report.
  private List<Integer> unreported = new ArrayList<>();

  private long nextReportNanos = System.nanoTime();
  private boolean flushing;

  Lane(ShardQuery query, Stage stage, int number) {
    super(query.tasks());
    this.query = query;
    this.stage = stage;
    this.builds = query.buildsFor(stage);
    this.sendsDeltas = query.sendsDeltas(stage);
    this.outboxes =
        stage.outputs().stream()
            .map(exchange -> query.openOutbox(exchange, stage, number, this))
            .toList();
    builds.values().forEach(build -> build.wakeWhenBuilt(this));
    this.inbox =
        stage.source() instanceof Source.Receive(int exchange)
            ? query.openInbox(exchange, stage, number, query.intake(exchange), this)
            : null;
    if (inbox != null) {
      Feed received = Feed.of(inbox);
      feeds = _ -> received;
    } else if (stage.source() instanceof Source.Values(Batch rows)) {
      feeds = _ -> Feed.of(rows);
    } else {
      SplitQueue splits = query.splitQueue(stage);
      splits.wakeOnGrant(this);
      feeds =
          context ->
              new SplitFeed(
                  splits, SplitReader.of(stage.source(), context), query.node().counters());
    }
  }

  @Override
  protected Status step() {
    if (feed == null || pipeline == null) {
      return open();
    }
    if (pipeline.isDone()) {
      unreported.addAll(feed.takeWholeSplits());
      List<Integer> splits = report();
      outboxes.forEach(outbox -> outbox.end(splits));
      return Status.DONE;
    }
    for (Outbox outbox : outboxes) {
      if (!outbox.isWritable()) {
        return Status.WAITING;
      }
    }
    if (pipeline.needsInput()) {
      return flushing ? sendDelta() : read(feed, pipeline);
    }
    Batch output = pipeline.advance();
    if (output != null) {
      outboxes.forEach(outbox -> outbox.write(output));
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
    LaneContext context = query.resources().laneContext(sides);
    feed = feeds.apply(context);
    pipeline = new Pipeline(stage.steps(), context);
    return Status.READY;
  }

  private Status read(Feed from, Pipeline into) {
    if (unreported.addAll(from.takeWholeSplits()) && isReportDue()) {
      if (sendsDeltas) {
        into.flush();
      }
      flushing = true;
      return Status.READY;
    }
    Batch batch = from.poll();
    if (batch != null) {
      into.accept(batch);
    } else if (from.isExhausted()) {
      into.finish();
    } else {
      return Status.WAITING;
    }
    return Status.READY;
  }

  private boolean isReportDue() {
    return query.reportNanos() >= 0 && System.nanoTime() - nextReportNanos >= 0;
  }

  private Status sendDelta() {
    List<Integer> splits = report();
    if (query.feedsMixer(stage)) {
      outboxes.forEach(outbox -> outbox.flush(splits));
    }
    flushing = false;
    nextReportNanos = System.nanoTime() + query.reportNanos();
    return Status.READY;
  }

  /// Tells the mixer of the splits read, or returns them if they are to go with their rows.
  private List<Integer> report() {
    List<Integer> splits = unreported;
    unreported = new ArrayList<>();
    if (query.feedsMixer(stage)) {
      return splits;
    }
    if (query.reportNanos() >= 0 && !splits.isEmpty()) {
      query.report(new Report.Progressed(query.id(), splits.size()));
    }
    return List.of();
  }

  @Override
  protected void release() {
    long rowsOut = outboxes.getFirst().rowsSent();
    long shuffled = outboxes.stream().mapToLong(Outbox::bytesShuffled).sum();
    query.record(
        feed instanceof SplitFeed scan
            ? new Report.LaneStats(
                stage.id(),
                scan.splitsRead(),
                scan.reader().rowsScanned(),
                scan.reader().bytesRead(),
                rowsOut,
                shuffled)
            : new Report.LaneStats(stage.id(), 0, 0, 0, rowsOut, shuffled));
    outboxes.forEach(Outbox::close);
    if (inbox != null) {
      inbox.close();
    }
    Pipeline ended = pipeline;
    pipeline = null;
    feed = null;
    if (ended != null) {
      ended.close();
    }
  }
}
