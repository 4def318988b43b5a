package dev.freshet.server.statement;

import dev.freshet.engine.function.Environment;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.BoundStatement.CreateDataset;
import dev.freshet.sql.analysis.BoundStatement.CreateTable;
import dev.freshet.sql.analysis.BoundStatement.CreateView;
import dev.freshet.sql.analysis.BoundStatement.DropDataset;
import dev.freshet.sql.analysis.BoundStatement.DropTable;
import dev.freshet.sql.analysis.BoundStatement.DropView;
import dev.freshet.sql.analysis.BoundStatement.Explain;
import dev.freshet.sql.analysis.BoundStatement.ExplainAnalyze;
import dev.freshet.sql.analysis.BoundStatement.Insert;
import dev.freshet.sql.analysis.BoundStatement.Select;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.planning.Planner;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import io.reactivex.rxjava3.core.Flowable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Analyzes, plans and carries out statements. It blocks, and any number of threads may share it.
public final class StatementRunner {
  private final Catalog catalog;
  private final BlobStore store;
  private final Planner planner;
  private final Mixer mixer;
  private final Definitions definitions;

  public StatementRunner(Catalog catalog, Segments segments, Mixer mixer) {
    this.catalog = catalog;
    this.store = segments.store();
    this.planner = new Planner(segments);
    this.mixer = mixer;
    this.definitions = new Definitions(catalog);
  }

  /// Returns once a change is durable, or a query is planned.
  public Execution run(Statement statement, StatementContext context, Reporting reporting) {
    var analysis =
        new AnalysisContext(
            new PinnedCatalog(catalog),
            context.project(),
            context.defaultDataset(),
            context.parameters().named(),
            context.parameters().positional(),
            Environment.of(context.timeZone(), Instant.now()));
    BoundStatement bound = Analyzer.analyze(statement, analysis);
    context.cancellation().check();
    var queries = new Queries(planner, mixer, analysis.environment(), context);
    return switch (bound) {
      case Select(Query query) -> queries.select(query, reporting);
      case Explain(BoundStatement explained) -> queries.explain(queryOf(explained));
      case ExplainAnalyze(Query query) -> queries.explainAnalyze(query);
      case Insert insert -> insert(insert, queries);
      case CreateTable create ->
          createTable(create, analysis, queries)
              .declaring(create.layout().columns().stream().map(TableColumn::field).toList());
      case CreateDataset create -> definitions.createDataset(create);
      case CreateView create -> definitions.createView(create).declaring(create.view().fields());
      case DropDataset drop -> definitions.dropDataset(drop);
      case DropTable drop -> definitions.drop(drop.name(), Entity.Table.class, drop.ifExists());
      case DropView drop -> definitions.drop(drop.name(), Entity.View.class, drop.ifExists());
    };
  }

  private static Query queryOf(BoundStatement statement) {
    Query query =
        switch (statement) {
          case Select select -> select.query();
          case Insert insert -> insert.rows();
          case CreateTable create -> create.rows();
          default -> null;
        };
    if (query == null) {
      throw FreshetException.invalidQuery("EXPLAIN needs a statement that runs a query");
    }
    return query;
  }

  private Execution insert(Insert insert, Queries queries) {
    Entity.Table table = insert.table();
    try (var staged = new StagedFiles(store)) {
      PlannedQuery plan =
          queries.write(insert.rows(), table.name().dataset(), table.layout(), staged);
      staged.commit(
          catalog,
          table.name().dataset(),
          dataset -> {
            dataset.append(table.id(), staged.files());
            return true;
          });
      return new Execution("INSERT", List.of(), done(staged), plan, staged.rows());
    }
  }

  private Execution createTable(CreateTable create, AnalysisContext analysis, Queries queries) {
    Query rows = create.rows();
    if (rows == null) {
      return definitions.createTable(create);
    }
    String type = "CREATE_TABLE_AS_SELECT";
    TableName name = create.name();
    // The commit checks these again. Checking now spares a query whose rows would be thrown away.
    if (!analysis.catalog().exists(name.dataset())) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name.dataset());
    }
    Optional<Entity> existing = analysis.catalog().find(name);
    if (!Definitions.proceeds(existing, Entity.Table.class, create.ifExists())) {
      return Execution.ddl(type);
    }
    try (var staged = new StagedFiles(store)) {
      PlannedQuery plan = queries.write(rows, name.dataset(), create.layout(), staged);
      staged.commit(
          catalog,
          name.dataset(),
          dataset -> Definitions.createTable(dataset, create, staged.files()));
      return new Execution(type, List.of(), done(staged), plan, null);
    }
  }

  private static Flowable<QueryEvent> done(StagedFiles staged) {
    return Flowable.just(new QueryEvent.Done(staged.stages()));
  }
}
