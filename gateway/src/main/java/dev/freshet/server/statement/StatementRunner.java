package dev.freshet.server.statement;

import dev.freshet.engine.function.Environment;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundDefinition.CreateTable;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundManipulation.Insert;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.BoundStatement.Explain;
import dev.freshet.sql.analysis.BoundStatement.ExplainAnalyze;
import dev.freshet.sql.analysis.BoundStatement.Select;
import dev.freshet.sql.planning.Planner;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import java.time.Instant;

/// Analyzes, plans and carries out statements. It blocks, and any number of threads may share it.
public final class StatementRunner {
  private final Catalog catalog;
  private final Planner planner;
  private final Mixer mixer;
  private final Definitions definitions;
  private final Manipulations manipulations;

  public StatementRunner(Catalog catalog, Segments segments, Mixer mixer) {
    this.catalog = catalog;
    this.planner = new Planner(segments);
    this.mixer = mixer;
    this.definitions = new Definitions(catalog, segments.store());
    this.manipulations = new Manipulations(catalog, segments.store());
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
      case BoundDefinition definition -> definitions.run(definition, analysis, queries);
      case BoundManipulation manipulation -> manipulations.run(manipulation, queries);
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
}
