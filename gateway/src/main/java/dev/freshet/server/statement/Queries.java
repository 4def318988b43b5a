package dev.freshet.server.statement;

import dev.freshet.cluster.membership.Member;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.sql.planning.ExplainedQuery;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.planning.Planner;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Target;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.util.List;
import java.util.function.Consumer;

/// Plans one statement's query for the shards that there are now, and runs it on them.
record Queries(
    Planner planner,
    PlanningTurns turns,
    Mixer mixer,
    Environment environment,
    StatementContext context) {
  Execution select(Query query, Reporting reporting) {
    List<Member> shards = mixer.shards();
    Query resolved = resolved(query);
    PlannedQuery plan = turns.inTurn(() -> planner.plan(resolved, target(shards)));
    return new Execution("SELECT", query.fields(), run(query, plan, shards, reporting), plan);
  }

  Execution explain(Query query) {
    ExplainedQuery explained =
        planner.explain(Recursions.resolve(query, null), target(mixer.shards()));
    return new Execution("EXPLAIN", PlanReport.FIELDS, PlanReport.of(explained, List.of()), null);
  }

  /// Runs the query for its statistics alone.
  Execution explainAnalyze(Query query) {
    List<Member> shards = mixer.shards();
    ExplainedQuery explained = planner.explain(resolved(query), target(shards));
    Flowable<QueryEvent> report =
        run(query, explained.query(), shards, Reporting.NONE)
            .ofType(QueryEvent.Done.class)
            .concatMap(done -> PlanReport.of(explained, done.stages()));
    return new Execution("EXPLAIN", PlanReport.FIELDS, report, explained.query());
  }

  /// Writes `rows` into `staged`. This is a write's last chance to be cancelled.
  PlannedQuery write(Query rows, Step step, StagedFiles staged) {
    List<Member> shards = mixer.shards();
    PlannedQuery plan = planner.planWrite(resolved(rows), step, target(shards));
    staged.collect(context.cancellation().guard(run(rows, plan, shards, Reporting.NONE)));
    context.cancellation().check();
    return plan;
  }

  private Query resolved(Query query) {
    return Recursions.resolve(query, context.controls().dryRun() ? null : this::runRound);
  }

  private void runRound(Query round, Consumer<Batch> rows) {
    List<Member> shards = mixer.shards();
    PlannedQuery plan = planner.plan(round, target(shards));
    context
        .cancellation()
        .guard(run(round, plan, shards, Reporting.NONE))
        .ofType(QueryEvent.Rows.class)
        .blockingForEach(event -> rows.accept(event.rows()), 1);
    context.usage().spend(plan);
  }

  /// Every plan starts here, unless it costs too much or this is a dry run.
  private Flowable<QueryEvent> run(
      Query query, PlannedQuery plan, List<Member> shards, Reporting reporting) {
    context.usage().refer(query.root());
    if (context.controls().dryRun()) {
      return Flowable.just(new QueryEvent.Done(List.of()));
    }
    context.usage().afford(plan);
    return mixer.run(plan, shards, reporting);
  }

  private Target target(List<Member> shards) {
    return new Target(environment, shards.size(), context.settings());
  }
}
