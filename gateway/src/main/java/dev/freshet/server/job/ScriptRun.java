package dev.freshet.server.job;

import dev.freshet.server.history.JobSpec;
import dev.freshet.server.mixer.PartialResult;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.server.statement.Effect;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.Parameters;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.server.statement.Usage;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/// One run of a script. Nothing runs unless all of it parses; each statement then commits by
/// itself, and the first failure ends the run.
final class ScriptRun {
  private final StatementRunner runner;
  private final Scheduler jobThreads;
  private final JobRequest request;
  private final Cancellation cancellation;
  private final Usage usage;
  private final long startNanos = System.nanoTime();
  private JobStats.Cost cost = JobStats.Cost.NONE;
  private long totalRows;
  private boolean hasResult;

  ScriptRun(
      StatementRunner runner, Scheduler jobThreads, JobRequest request, Cancellation cancellation) {
    this.runner = runner;
    this.jobThreads = jobThreads;
    this.request = request;
    this.cancellation = cancellation;
    this.usage = new Usage(request.controls().maximumBytesBilled());
  }

  /// Once it has started: whether rows are still to be computed, or all is done.
  boolean hasResult() {
    return hasResult;
  }

  /// Blocks until only the last statement's result is left to compute, and returns its events.
  Flowable<JobEvent> start(Runnable beforeWriting) {
    List<Statement> statements = SqlParser.parseScript(request.sql());
    if (request.controls().destination() != null
        || !statements.stream().allMatch(Statement.QueryStatement.class::isInstance)) {
      beforeWriting.run();
    }
    StatementContext context = context();
    if (statements.size() == 1) {
      Execution only = runner.run(statements.getFirst(), context, request.reporting());
      return events(only, only.statementType());
    }
    if (request.controls().destination() != null) {
      throw FreshetException.invalid("A destination table cannot be set for a script");
    }
    Statement statement = statements.getFirst();
    try {
      for (Statement next : statements.subList(1, statements.size())) {
        Execution execution = runner.run(statement, context, Reporting.NONE);
        if (request.controls().dryRun() && execution.effect() instanceof Effect.Ddl) {
          return events(execution, "SCRIPT"); // What follows may need what this would have made.
        }
        // Nobody sees this result, but its errors count.
        cancellation
            .guard(execution.events())
            .ofType(QueryEvent.Done.class)
            .blockingForEach(done -> addCost(execution, done));
        statement = next;
      }
      Position last = statement.position();
      return events(runner.run(statement, context, request.reporting()), "SCRIPT")
          .onErrorResumeNext(
              failure ->
                  Flowable.error(
                      failure instanceof FreshetException known ? known.at(last) : failure));
    } catch (FreshetException failure) {
      throw failure.at(statement.position()); // So the user knows which statements took effect.
    }
  }

  /// The events of one statement that the caller runs.
  Flowable<JobEvent> resultOf(Function<StatementContext, Execution> statement) {
    Execution execution = statement.apply(context());
    return events(execution, execution.statementType());
  }

  private StatementContext context() {
    return new StatementContext(
        JobSpec.ANONYMOUS,
        request.project(),
        request.defaultDataset(),
        Parameters.read(request.parameters()),
        request.timeZone(),
        request.settings(),
        cancellation,
        request.controls(),
        usage);
  }

  private Flowable<JobEvent> events(Execution execution, String statementType) {
    hasResult = !execution.fields().isEmpty();
    Flowable<QueryEvent> source = execution.events();
    // A prefetch of one, twice, is all that stands between the client's demand and the mixer.
    Flowable<JobEvent> events =
        (hasResult ? source.observeOn(jobThreads, false, 1) : source)
            .concatMapIterable(event -> translate(event, execution, statementType), 1)
            .startWithItem(new JobEvent.Schema(execution.fields(), execution.declared()));
    // Without a result the statement has committed, and it is too late to stop.
    return hasResult ? cancellation.guard(events) : events;
  }

  private List<JobEvent> translate(QueryEvent event, Execution execution, String statementType) {
    return switch (event) {
      case QueryEvent.Progress(double progress) -> List.of(new JobEvent.Progress(progress));
      case QueryEvent.Partial(double progress, PartialResult result) ->
          List.of(new JobEvent.Partial(progress, result.head(ResultRows.fitting(result.rows()))));
      case QueryEvent.Rows(Batch rows) -> {
        totalRows += rows.size();
        yield ResultRows.slices(rows, execution.fields()).stream()
            .<JobEvent>map(JobEvent.Rows::new)
            .toList();
      }
      case QueryEvent.Done done -> {
        addCost(execution, done);
        PlannedQuery plan = execution.plan();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        yield List.of(
            new JobEvent.Done(
                new JobStats(
                    statementType,
                    totalRows,
                    execution.effect(),
                    elapsed,
                    cost,
                    usage.tables(),
                    done.stages(),
                    plan == null ? List.of() : plan.stageInputs(),
                    plan == null ? List.of() : plan.outlines())));
      }
    };
  }

  private void addCost(Execution execution, QueryEvent.Done done) {
    if (execution.effect() instanceof Effect.Dml dml) {
      usage.refer(dml.table());
    }
    PlannedQuery plan = execution.plan();
    if (plan != null) {
      cost = cost.plus(plan, done.stages());
      usage.spend(plan);
    }
  }
}
