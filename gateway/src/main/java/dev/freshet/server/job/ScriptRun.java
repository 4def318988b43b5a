package dev.freshet.server.job;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.server.mixer.PartialResult;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.script.Interpreter;
import dev.freshet.server.session.Session;
import dev.freshet.server.session.Sessions;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.server.statement.Controls;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.Parameters;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.sql.analysis.Locals;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Procedural;
import dev.freshet.sql.syntax.RecentTrees;
import dev.freshet.sql.syntax.RoutineDefinition;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.sql.syntax.Written;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import java.util.List;
import java.util.function.Function;

/// One run of a script. Nothing runs unless all of it parses; the [Interpreter] does the rest.
final class ScriptRun {
  private final StatementRunner runner;
  private final Scheduler jobThreads;
  private final JobRequest request;
  private final Cancellation cancellation;
  private final Spending spending;
  private long totalRows;
  private boolean hasResult;

  ScriptRun(
      StatementRunner runner, Scheduler jobThreads, JobRequest request, Cancellation cancellation) {
    this.runner = runner;
    this.jobThreads = jobThreads;
    this.request = request;
    this.cancellation = cancellation;
    this.spending = new Spending(request.controls().maximumBytesBilled());
  }

  /// Once it has started: whether rows are still to be computed, or all is done.
  boolean hasResult() {
    return hasResult;
  }

  /// Blocks until only the last statement's result is left to compute, and returns its events.
  Flowable<JobEvent> start(Runnable beforeWriting, ChildJobs children) {
    List<Written> statements = RecentTrees.SCRIPTS.of(request.sql());
    Controls controls = request.controls();
    if (controls.destination() != null
        || !statements.stream()
            .allMatch(it -> it.statement() instanceof Statement.QueryStatement)) {
      beforeWriting.run();
    }
    boolean isScript = isScript(statements);
    if (isScript && controls.destination() != null) {
      throw FreshetException.invalid("A destination table cannot be set for a script");
    }
    if (!isScript && controls.session() == null) {
      refuseTemporary(statements.getLast().statement());
    }
    try (Sessions.Lease lease =
        runner
            .sessions()
            .lease(request.user(), request.project(), controls.session(), controls.dryRun())) {
      StatementContext context = context(lease.session());
      var progress = new ScriptProgress(context, request.reporting(), spending, children, isScript);
      new Interpreter(runner, runner.sessions(), progress, context).run(statements, isScript);
      Execution result = progress.result();
      Flowable<JobEvent> events = events(result, isScript ? "SCRIPT" : result.statementType());
      return isScript
          ? events.onErrorResumeNext(failure -> Flowable.error(progress.locate(failure)))
          : events;
    }
  }

  /// The events of one statement that the caller runs.
  Flowable<JobEvent> resultOf(Function<StatementContext, Execution> statement) {
    try (Sessions.Lease lease =
        runner.sessions().lease(request.user(), request.project(), null, false)) {
      Execution execution = statement.apply(context(lease.session()));
      return events(execution, execution.statementType());
    }
  }

  /// As in BigQuery, temporary functions before a statement do not make it a script.
  private static boolean isScript(List<Written> statements) {
    Statement last = statements.getLast().statement();
    return (last instanceof Procedural
            && !(last instanceof Procedural.Assert
                || last instanceof Procedural.TransactionControl))
        || !statements.subList(0, statements.size() - 1).stream()
            .allMatch(it -> isTemporaryFunction(it.statement()));
  }

  private static void refuseTemporary(Statement only) {
    if (isTemporaryFunction(only)) {
      throw invalidQuery("CREATE TEMPORARY FUNCTION statements must be followed by an actual query")
          .at(only.position());
    }
    if (only instanceof Definition definition && definition.createsTemporaryTable()) {
      throw invalidQuery("Use of CREATE TEMPORARY TABLE requires a script or session")
          .at(only.position());
    }
    if (only instanceof Procedural.TransactionControl) {
      throw invalidQuery("Transaction control statements are supported only in scripts or sessions")
          .at(only.position());
    }
  }

  private static boolean isTemporaryFunction(Statement statement) {
    return statement instanceof RoutineDefinition.Create create && create.temporary();
  }

  private StatementContext context(Session session) {
    return new StatementContext(
        request.user(),
        request.project(),
        request.defaultDataset(),
        Parameters.read(request.parameters()),
        request.timeZone(),
        request.settings(),
        cancellation,
        request.controls(),
        spending.usage(),
        session,
        Locals.NONE);
  }

  private Flowable<JobEvent> events(Execution execution, String statementType) {
    hasResult = !execution.fields().isEmpty();
    PlannedQuery plan = execution.plan();
    return plan != null && plan.needsShards()
        ? events(execution.events(), execution, statementType)
        : runner
            .unreadRows()
            .bounded(execution.events(), source -> events(source, execution, statementType));
  }

  private Flowable<JobEvent> events(
      Flowable<QueryEvent> source, Execution execution, String statementType) {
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
        spending.add(execution, done);
        yield List.of(new JobEvent.Done(spending.stats(statementType, totalRows, execution, done)));
      }
    };
  }
}
