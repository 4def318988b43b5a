package dev.freshet.server.statement;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.server.destination.Destination;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.history.JobRecords;
import dev.freshet.server.information.InformationSchema;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.mixer.UnreadRows;
import dev.freshet.server.result.StoredResults;
import dev.freshet.server.session.OpenTransaction;
import dev.freshet.server.session.Session;
import dev.freshet.server.session.Sessions;
import dev.freshet.shard.owner.OwnerClient;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.BoundAlteration;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundRoutine;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.BoundStatement.Explain;
import dev.freshet.sql.analysis.BoundStatement.ExplainAnalyze;
import dev.freshet.sql.analysis.BoundStatement.Select;
import dev.freshet.sql.analysis.BoundTransfer;
import dev.freshet.sql.analysis.ScriptAnalyzer;
import dev.freshet.sql.planning.Planner;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.upkeep.Upkeep;
import java.time.Instant;

/// Analyzes, plans and carries out statements. It blocks, and any number of threads may share it.
public final class StatementRunner {
  private final Catalog catalog;
  private final InformationSchema information;
  private final StoredResults results;
  private final Transfers transfers;
  private final Planner planner;
  private final PlanningTurns planningTurns = new PlanningTurns();
  private final Mixer mixer;
  private final Segments segments;
  private final Upkeep upkeep;
  private final Contention contention;
  private final Sessions sessions;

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
    this.sessions = new Sessions(catalog);
  }

  public UnreadRows unreadRows() {
    return mixer.unreadRows();
  }

  public Sessions sessions() {
    return sessions;
  }

  /// Returns once a change is durable, or a query is planned. A change that conflicts with another
  /// starts again from its text, on a newer snapshot.
  public Execution run(Statement statement, StatementContext context, Reporting reporting) {
    Environment environment = environment(context);
    boolean dryRun = context.controls().dryRun();
    var queries = new Queries(planner, planningTurns, mixer, environment, context);
    if (statement instanceof Definition definition && definition.createsTemporaryTable()) {
      context.session().tables().prepare();
    }
    try (Contention.Attempts attempts = contention.begin(context.cancellation())) {
      while (true) {
        PinnedCatalog pinned = pin(context);
        var workspace = new Workspace(catalog, segments, pinned, context.session(), dryRun);
        BoundStatement bound = Analyzer.analyze(statement, names(pinned, context, environment));
        authorize(bound, context, permissions(pinned, context));
        context.cancellation().check();
        checkTransaction(bound, context);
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
  public ViewBinder viewBinder(User user) {
    var pinned = new PinnedCatalog(catalog, catalog::dataset, information, results, user);
    return new ViewBinder(new GuardedCatalog(pinned, new Permissions(user, pinned::pin)));
  }

  /// Plans the next round of a live query.
  public Execution runRound(
      Statement query, StatementContext context, Reporting reporting, Standing standing) {
    context.user().requireSignedIn();
    Environment environment = environment(context);
    PinnedCatalog pinned = pin(context);
    Select select = (Select) Analyzer.analyze(query, names(pinned, context, environment));
    if (pinned.hasDescribed()) {
      throw FreshetException.notImplemented("a live query of INFORMATION_SCHEMA");
    }
    standing.hasRead(pinned);
    return new Queries(planner, planningTurns, mixer, environment, context)
        .select(select.query(), reporting.keeping(standing.states()));
  }

  /// Binds a script's own expressions, against the catalog as it is now.
  public ScriptAnalyzer analyzer(StatementContext context) {
    return new ScriptAnalyzer(names(pin(context), context, environment(context)));
  }

  /// Plans a query that the [#analyzer] has bound.
  public Execution select(Query query, StatementContext context) {
    return new Queries(planner, planningTurns, mixer, environment(context), context)
        .select(query, Reporting.NONE);
  }

  private PinnedCatalog pin(StatementContext context) {
    return new PinnedCatalog(
        catalog, context.session()::read, information, results, context.user());
  }

  /// Throughout a transaction, the current time is that of its start.
  private static Environment environment(StatementContext context) {
    OpenTransaction transaction = context.session().transaction();
    return Environment.of(
        context.timeZone(), transaction == null ? Instant.now() : transaction.start());
  }

  /// A transaction reads old versions, whose access lists may be out of date.
  private Permissions permissions(PinnedCatalog pinned, StatementContext context) {
    return new Permissions(
        context.user(), context.session().transaction() == null ? pinned::pin : catalog::dataset);
  }

  private void authorize(BoundStatement bound, StatementContext context, Permissions may) {
    StatementNeeds.check(bound, may);
    if (bound instanceof BoundDefinition.CreateView create) {
      may.requireMayDefine(create.view().name(), catalog::everCreated);
    }
    DestinationOptions destination = context.controls().destination();
    if (destination != null) {
      may.require(AccessRole.WRITER, destination.table());
    }
  }

  private AnalysisContext names(
      PinnedCatalog pinned, StatementContext context, Environment environment) {
    return new AnalysisContext(
        new GuardedCatalog(pinned, permissions(pinned, context)),
        context.project(),
        context.defaultDataset(),
        context.parameters().named(),
        context.parameters().positional(),
        environment,
        context.locals());
  }

  /// Refuses, before it does anything, a statement that a ROLLBACK could not undo.
  private static void checkTransaction(BoundStatement bound, StatementContext context) {
    Session session = context.session();
    if (session.transaction() == null) {
      return;
    }
    if (bound instanceof BoundManipulation change) {
      DatasetName dataset = change.table().name().dataset();
      OpenTransaction transaction = session.transactionOver(dataset);
      if (transaction != null) {
        transaction.requireWritable(dataset);
      }
      return;
    }
    boolean allowed =
        switch (bound) {
          case Select _, Explain _, ExplainAnalyze _ -> context.controls().destination() == null;
          case BoundRoutine routine -> routine.temporary();
          case BoundDefinition.CreateTable create ->
              session.tables().areIn(create.name().dataset());
          case BoundDefinition.Drop drop -> session.tables().areIn(drop.name().dataset());
          default -> false;
        };
    if (!allowed) {
      throw invalidQuery(
          "A transaction can hold only queries without a destination, DML, and CREATE and DROP of"
              + " temporary tables and functions");
    }
  }

  /// Whether it has no effect but through [Queries] and [Workspace], which a dry run holds back.
  private static boolean hasDryRun(BoundStatement bound) {
    return bound instanceof Select
        || bound instanceof Explain
        || bound instanceof ExplainAnalyze
        || bound instanceof BoundDefinition
        || bound instanceof BoundRoutine
        || bound instanceof BoundManipulation
        || (bound instanceof BoundAlteration && !(bound instanceof BoundAlteration.Optimize));
  }

  private Execution execute(
      BoundStatement bound, Workspace workspace, Queries queries, Reporting reporting) {
    DestinationOptions table = queries.context().controls().destination();
    if (table != null && !(bound instanceof BoundRoutine routine && routine.temporary())) {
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
      case BoundRoutine routine ->
          new Routines(workspace, queries.context().session()).run(routine);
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
