package dev.freshet.server.statement;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.destination.Destination;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.history.JobRecords;
import dev.freshet.server.information.InformationSchema;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.result.StoredResults;
import dev.freshet.shard.owner.OwnerClient;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.BoundAlteration;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.BoundStatement.Explain;
import dev.freshet.sql.analysis.BoundStatement.ExplainAnalyze;
import dev.freshet.sql.analysis.BoundStatement.Select;
import dev.freshet.sql.analysis.BoundTransfer;
import dev.freshet.sql.planning.Planner;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.upkeep.Upkeep;
import java.time.Instant;

/// Analyzes, plans and carries out statements. It blocks, and any number of threads may share it.
public final class StatementRunner {
  private final Catalog catalog;
  private final InformationSchema information;
  private final StoredResults results;
  private final Transfers transfers;
  private final Planner planner;
  private final Mixer mixer;
  private final Segments segments;
  private final Upkeep upkeep;
  private final Contention contention;

  public StatementRunner(
      Catalog catalog,
      Segments segments,
      Upkeep upkeep,
      OwnerClient owners,
      Mixer mixer,
      JobRecords jobs,
      StoredResults results,
      Transfers transfers) {
    this.transfers = transfers;
    this.information = new InformationSchema(catalog, segments, jobs);
    this.results = results;
    this.catalog = catalog;
    this.planner = new Planner(segments);
    this.mixer = mixer;
    this.segments = segments;
    this.upkeep = upkeep;
    this.contention = new Contention(owners);
  }

  /// Returns once a change is durable, or a query is planned. A change that conflicts with another
  /// starts again from its text, on a newer snapshot.
  public Execution run(Statement statement, StatementContext context, Reporting reporting) {
    Environment environment = Environment.of(context.timeZone(), Instant.now());
    boolean dryRun = context.controls().dryRun();
    var queries = new Queries(planner, mixer, environment, context);
    try (Contention.Attempts attempts = contention.begin(context.cancellation())) {
      while (true) {
        var pinned = new PinnedCatalog(catalog, information, results, context.user());
        var workspace = new Workspace(catalog, segments.store(), pinned, dryRun);
        BoundStatement bound = analyze(statement, workspace, context, environment);
        context.cancellation().check();
        if (dryRun && !hasDryRun(bound)) {
          throw FreshetException.notImplemented("a dry run of " + bound.statementType());
        }
        if (!dryRun
            && bound instanceof BoundManipulation.Write write
            && write.step().removes() != Step.Removes.NOTHING
            && attempts.waitsForTurn(write.table())) {
          continue;
        }
        try {
          return execute(bound, workspace, queries, reporting);
        } catch (Conflict conflict) {
          attempts.lost(conflict);
        }
      }
    }
  }

  /// For one view, as `user` sees the catalog now.
  public ViewBinder viewBinder(String user) {
    return new ViewBinder(new PinnedCatalog(catalog, information, results, user));
  }

  /// Plans the next round of a live query.
  public Execution runRound(
      Statement query, StatementContext context, Reporting reporting, Standing standing) {
    Environment environment = Environment.of(context.timeZone(), Instant.now());
    var pinned = new PinnedCatalog(catalog, information, results, context.user());
    var workspace = new Workspace(catalog, segments.store(), pinned, false);
    Select select = (Select) analyze(query, workspace, context, environment);
    if (pinned.hasDescribed()) {
      throw FreshetException.notImplemented("a live query of INFORMATION_SCHEMA");
    }
    standing.hasRead(pinned);
    return new Queries(planner, mixer, environment, context)
        .select(select.query(), reporting.keeping(standing.states()));
  }

  private static BoundStatement analyze(
      Statement statement, Workspace workspace, StatementContext context, Environment environment) {
    return Analyzer.analyze(
        statement,
        new AnalysisContext(
            workspace.view(),
            context.project(),
            context.defaultDataset(),
            context.parameters().named(),
            context.parameters().positional(),
            environment));
  }

  /// Whether it has no effect but through [Queries] and [Workspace], which a dry run holds back.
  private static boolean hasDryRun(BoundStatement bound) {
    return bound instanceof Select
        || bound instanceof Explain
        || bound instanceof ExplainAnalyze
        || bound instanceof BoundDefinition
        || bound instanceof BoundManipulation
        || (bound instanceof BoundAlteration && !(bound instanceof BoundAlteration.Optimize));
  }

  private Execution execute(
      BoundStatement bound, Workspace workspace, Queries queries, Reporting reporting) {
    DestinationOptions table = queries.context().controls().destination();
    if (table != null) {
      return new QueryDestination(workspace, queries, Destination.find(catalog, segments, table))
          .run(bound);
    }
    return switch (bound) {
      case Select(Query query) -> queries.select(query, reporting);
      case Explain(BoundStatement explained) -> queries.explain(queryOf(explained));
      case ExplainAnalyze(Query query) -> queries.explainAnalyze(query);
      case BoundTransfer transfer ->
          new TransferRun(transfers, queries, segments.store()).run(transfer);
      case BoundDefinition definition -> new Definitions(workspace, queries).run(definition);
      case BoundAlteration alteration ->
          new Alterations(workspace, upkeep, queries.context().cancellation()).run(alteration);
      case BoundManipulation manipulation ->
          new Manipulations(workspace, queries).run(manipulation);
    };
  }

  private static Query queryOf(BoundStatement statement) {
    Query query = statement.query();
    if (query == null) {
      throw FreshetException.invalidQuery("EXPLAIN needs a statement that runs a query");
    }
    return query;
  }
}
