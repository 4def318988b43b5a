package dev.freshet.server.job;

import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.server.statement.Standing;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Answers a query again whenever a table that it reads has changed, until it fails or is stopped.
///
/// A round begins only once the client has taken the last, and after a rest as long as that one
/// took. So bursts fold together, and a live query leaves the shards at least half their time.
final class LiveQuery {
  private static final long MAX_REST_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final StatementRunner runner;
  private final Scheduler jobThreads;
  private final DatasetWatch watch;
  private final JobRequest request;
  private final Cancellation cancellation;
  private final Standing standing = new Standing();
  private List<Field> fields = List.of();
  private int rounds;
  private long restNanos;

  LiveQuery(
      StatementRunner runner,
      Scheduler jobThreads,
      DatasetWatch watch,
      JobRequest request,
      Cancellation cancellation) {
    this.runner = runner;
    this.jobThreads = jobThreads;
    this.watch = watch;
    this.request = request;
    this.cancellation = cancellation;
  }

  Flowable<JobEvent> start() {
    List<Statement> statements = SqlParser.parseScript(request.sql());
    if (statements.size() > 1 || !(statements.getFirst() instanceof Statement.QueryStatement)) {
      throw FreshetException.invalid("A live query must be a single SELECT");
    }
    return cancellation.guard(
        Flowable.defer(() -> round(statements.getFirst()))
            .concatWith(Completable.defer(this::nextChange))
            .subscribeOn(jobThreads)
            .repeat());
  }

  private Flowable<JobEvent> round(Statement query) {
    int round = ++rounds;
    long startNanos = System.nanoTime();
    Reporting reporting = round == 1 ? request.reporting() : Reporting.NONE;
    return new ScriptRun(runner, jobThreads, request, cancellation)
        .resultOf(context -> runner.runRound(query, context, reporting, standing))
        .filter(event -> !(event instanceof JobEvent.Schema schema) || isNew(schema))
        .<JobEvent>map(event -> new JobEvent.OfRound(round, event))
        .doOnComplete(() -> restNanos = Math.min(System.nanoTime() - startNanos, MAX_REST_NANOS));
  }

  private boolean isNew(JobEvent.Schema schema) {
    List<Field> before = fields;
    fields = schema.fields();
    return !fields.equals(before);
  }

  private Completable nextChange() {
    return watch
        .changes(standing.datasets())
        .filter(_ -> standing.isStale())
        .concatWith(Flowable.never()) // A query of no table.
        .firstElement()
        .ignoreElement()
        .startWith(Completable.timer(restNanos, TimeUnit.NANOSECONDS));
  }
}
