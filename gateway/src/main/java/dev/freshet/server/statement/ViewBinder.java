package dev.freshet.server.statement;

import dev.freshet.engine.function.Environment;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.CatalogView;
import dev.freshet.sql.analysis.ScriptAnalyzer;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/// Binds a view or a routine that comes without a statement, by the rules of CREATE. It stores
/// nothing.
public record ViewBinder(CatalogView catalog) {
  /// `columns`, unless empty, replace the names that the query gives.
  public Entity.View bind(TableName name, List<String> columns, String sql) {
    var start = new Position(1, 1);
    String project = name.dataset().project();
    var create =
        new Definition.CreateView(
            start,
            new Path(start, List.of(project, name.dataset().dataset(), name.table())),
            Definition.IfExists.REPLACE,
            columns.stream().map(column -> new Identifier(start, column)).toList(),
            List.of(),
            SqlParser.parseQuery(sql),
            sql,
            null);
    return ((BoundDefinition.CreateView) Analyzer.analyze(create, context(project))).view();
  }

  public void check(Routine routine) {
    new ScriptAnalyzer(context(routine.name().dataset().project())).check(routine);
  }

  private AnalysisContext context(String project) {
    return new AnalysisContext(
        catalog, project, null, Map.of(), List.of(), Environment.of(ZoneOffset.UTC, Instant.now()));
  }
}
