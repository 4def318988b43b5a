package dev.freshet.server.job;

import dev.freshet.server.history.JobRecord;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.script.Place;
import dev.freshet.server.script.ScriptJob;
import dev.freshet.server.statement.Controls;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Takes each statement that the interpreter runs to its end, and keeps the last one's result.
final class ScriptProgress implements ScriptJob {
  /// A larger result that turns out to be the script's is computed again, from the same snapshot.
  private static final long MAX_KEPT_BYTES = 256 << 10;

  private final StatementContext context;
  private final Reporting reporting;
  private final Spending spending;
  private final ChildJobs children;
  private final boolean isScript;
  private Execution result = Execution.of("SCRIPT");
  private @Nullable Place resultPlace;

  /// A lone statement is no script, and has no child job.
  ScriptProgress(
      StatementContext context,
      Reporting reporting,
      Spending spending,
      ChildJobs children,
      boolean isScript) {
    this.context = context;
    this.reporting = reporting;
    this.spending = spending;
    this.children = children;
    this.isScript = isScript;
  }

  Execution result() {
    return result;
  }

  /// A failure while the result is computed, as the client hears it.
  Throwable locate(Throwable failure) {
    return isScript && resultPlace != null && failure instanceof FreshetException known
        ? resultPlace.locate(known)
        : failure;
  }

  @Override
  public Facts facts() {
    JobRecord job = children.parent();
    return new Facts(
        job.spec().id(),
        job.spec().location(),
        Instant.ofEpochMilli(job.createdMillis()),
        isScript ? children.currentId() : job.spec().id(),
        children.lastId(),
        children.count(),
        spending.cost().bytesProcessed(),
        Math.round(spending.cost().slotMs()));
  }

  @Override
  public Execution run(Place place, boolean isLast, Function<Reporting, Execution> statement) {
    if (isScript) {
      children.begin(place, context.session().transaction());
    }
    try {
      Execution execution = statement.apply(isLast ? reporting : Reporting.NONE);
      Execution reported =
          isScript
              ? execution.with(
                  execution.events().doOnNext(event -> report(execution, event)), execution.plan())
              : execution;
      result = isLast ? reported : finish(reported);
      resultPlace = place;
      return execution;
    } catch (FreshetException failure) {
      children.fail(failure);
      throw failure;
    }
  }

  @Override
  public void drain(Execution query, Consumer<Batch> rows) {
    // Without a result the statement has committed, and it is too late to stop.
    (query.fields().isEmpty() ? query.events() : context.cancellation().guard(query.events()))
        .blockingForEach(
            event -> {
              if (event instanceof QueryEvent.Rows(Batch batch)) {
                rows.accept(batch);
              } else if (event instanceof QueryEvent.Done done) {
                spending.add(query, done);
              }
            },
            1);
  }

  /// Returns what gives the statement's result once more, at no cost.
  private Execution finish(Execution execution) {
    List<Batch> kept = new ArrayList<>();
    var bytes = new AtomicLong();
    drain(
        execution,
        batch -> {
          if (bytes.get() <= MAX_KEPT_BYTES) {
            kept.add(batch.copy());
            bytes.addAndGet(kept.getLast().retainedBytes());
          }
        });
    boolean whole = bytes.get() <= MAX_KEPT_BYTES;
    children.succeed(execution.fields(), whole ? kept : null);
    Flowable<QueryEvent> rows =
        whole
            ? Flowable.fromIterable(kept).map(QueryEvent.Rows::new)
            : execution.events().filter(QueryEvent.Rows.class::isInstance);
    return execution.with(rows.concatWith(Flowable.just(new QueryEvent.Done(List.of()))), null);
  }

  private void report(Execution execution, QueryEvent event) {
    if (event instanceof QueryEvent.Done done) {
      var own = new Spending(Controls.UNLIMITED);
      own.add(execution, done);
      children.report(
          own.stats(execution.statementType(), 0, execution, done), execution.declared());
    }
  }
}
