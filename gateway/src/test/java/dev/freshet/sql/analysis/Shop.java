package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.stream.Collectors.joining;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A catalog in memory with a few tables, and the analyzer over it.
final class Shop implements PlainCatalog {
  static final DatasetName DATASET = new DatasetName("local", "shop");

  private final Map<TableName, Entity> entities = new HashMap<>();

  Shop() {
    run(
        """
        CREATE TABLE orders (
          id INT64 NOT NULL, city STRING, total NUMERIC(15, 2), weight FLOAT64, day DATE,
          placed TIMESTAMP, tags ARRAY<STRING>, lines ARRAY<STRUCT<sku STRING, units INT64>>,
          buyer STRUCT<name STRING, age INT64>);
        CREATE TABLE cities (city STRING, id NUMERIC, country STRING)\
        """);
  }

  @Override
  public boolean exists(DatasetName dataset) {
    return dataset.equals(DATASET);
  }

  @Override
  public Optional<Entity> find(TableName name) {
    return Optional.ofNullable(entities.get(name));
  }

  /// Binds each statement, keeps the tables and views that they make, and returns the last.
  BoundStatement run(String script) {
    var context =
        new AnalysisContext(
            this,
            "local",
            DATASET,
            Map.of("day", new Literal("2026-01-31", STRING)),
            List.of(new Literal(7L, INT64), new Literal(true, BOOL)),
            Environment.of(ZoneOffset.UTC, Instant.EPOCH));
    BoundStatement last = null;
    for (Statement statement : SqlParser.parseScript(script)) {
      last = Analyzer.analyze(statement, context);
      if (last instanceof BoundDefinition.CreateTable table) {
        entities.put(
            table.name(),
            new Entity.Table("id", table.name(), table.layout(), table.metadata(), List.of()));
      } else if (last instanceof BoundDefinition.CreateView view) {
        entities.put(view.view().name(), view.view());
      }
    }
    return last;
  }

  Query select(String script) {
    return ((BoundStatement.Select) run(script)).query();
  }

  /// The result's names and types.
  String schema(String script) {
    return select(script).fields().stream()
        .map(field -> field.name() + " " + field.type())
        .collect(joining(", "));
  }
}
