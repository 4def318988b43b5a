package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.sql.syntax.Alteration;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Manipulation;
import dev.freshet.sql.syntax.Procedural;
import dev.freshet.sql.syntax.RecentTrees;
import dev.freshet.sql.syntax.RoutineDefinition;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.sql.syntax.Transfer;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds statements to a catalog. A mistake is a [FreshetException] with its line and column.
public final class Analyzer {
  private Analyzer() {}

  public static BoundStatement analyze(Statement statement, AnalysisContext context) {
    try {
      return bind(statement, new Analysis(context));
    } catch (FreshetException failure) {
      throw failure.at(statement.position());
    }
  }

  /// The type that SQL text spells, such as `ARRAY<DATE>`.
  public static Type parseType(String sql) {
    return Types.plain(RecentTrees.TYPES.of(sql), "query parameters");
  }

  /// The layout that CREATE TABLE gives these columns and clauses.
  public static Layout layout(
      List<Field> fields, @Nullable String partitionBy, List<String> clusterBy) {
    return Layouts.of(
        fields,
        partitionBy == null ? null : SqlParser.parseExpression(partitionBy),
        identifiers(clusterBy));
  }

  /// The layout with the PRIMARY KEY that CREATE TABLE would give it.
  public static Layout withPrimaryKey(Layout layout, List<String> columns) {
    return Layouts.withPrimaryKey(layout, identifiers(columns));
  }

  private static List<Identifier> identifiers(List<String> names) {
    return names.stream().map(name -> new Identifier(new Position(1, 1), name)).toList();
  }

  private static BoundStatement bind(Statement statement, Analysis analysis) {
    return switch (statement) {
      case Statement.QueryStatement select ->
          new BoundStatement.Select(Results.forClient(analysis, analysis.query(select.query())));
      case Statement.Explain explain when explain.analyze() -> {
        if (!(bind(explain.statement(), analysis) instanceof BoundStatement.Select select)) {
          throw notImplemented("EXPLAIN ANALYZE of a statement other than a query");
        }
        yield new BoundStatement.ExplainAnalyze(select.query());
      }
      case Statement.Explain explain ->
          new BoundStatement.Explain(bind(explain.statement(), analysis));
      case Definition definition -> new DefinitionBinder(analysis).bind(definition);
      case RoutineDefinition routine -> new RoutineBinder(analysis).bind(routine);
      case Procedural _ -> throw new IllegalArgumentException("Only a script can run " + statement);
      case Alteration alteration -> new AlterationBinder(analysis).bind(alteration);
      case Transfer transfer -> new TransferBinder(analysis).bind(transfer);
      case Manipulation manipulation -> new ManipulationBinder(analysis).bind(manipulation);
    };
  }
}
