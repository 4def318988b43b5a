package dev.freshet.sql.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cluster.membership.LocalMembership;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Written;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.sql.analysis.AnalysisContext;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.PlainCatalog;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Target;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/// A store and one node, with a planner that validates the plan after every rewrite.
final class Warehouse implements PlainCatalog, AutoCloseable {
  /// Small tables with NULLs, repeats, zeros, and keys that have no match.
  static final String SMALL_TABLES =
      """
      CREATE TABLE a (k INT64, x INT64, s STRING, list ARRAY<INT64>);
      INSERT a VALUES (1, 10, 'p', [1, 2]), (2, 0, 'q', []), (2, 20, NULL, [3, 3, 1]),
        (3, NULL, 'p', [0]), (NULL, 5, 'r', [2]), (7, 1, 'q', [1, 2]), (7, 1, 'q', [1, 2]);
      CREATE TABLE b (k INT64, y INT64, t STRING);
      INSERT b VALUES (1, 10, 'p'), (1, 2, 'q'), (3, NULL, 'p'), (4, 0, NULL), (NULL, 5, 'r'),
        (7, 20, 'r');
      CREATE TABLE c (k INT64, z INT64);
      INSERT c VALUES (1, 1), (3, 2), (3, 10), (9, NULL), (NULL, 20);
      CREATE TABLE nothing (k INT64)
      """;

  private static final DatasetName DATASET = new DatasetName("local", "test");
  private static final Environment ENVIRONMENT =
      Environment.of(ZoneOffset.UTC, Instant.parse("2026-01-10T12:00:00Z"));
  private static final Target ONE_SHARD = new Target(ENVIRONMENT, 1, Settings.DEFAULT);

  private final Map<TableName, Entity.Table> tables = new HashMap<>();
  private final Map<String, List<List<Object>>> contents = new HashMap<>();
  private final Set<String> fired = new HashSet<>();
  private final Planner planner;
  private final NodeRuntime node;

  Warehouse(Path folder, String script) {
    Segments segments = new Segments(new DirectoryStore(folder));
    planner =
        new Planner(
            segments,
            (rule, before, after) -> {
              fired.add(rule.getSimpleName());
              PlanValidator.check(rule, before, after);
            });
    node =
        LocalMembership.start(2)
            .compose(
                it ->
                    NodeRuntime.start(
                        it, segments, 1 << 28, SpillSpace.open(SpillSpace.defaultFolder())))
            .await();
    SqlParser.parseScript(script).forEach(this::execute);
  }

  @Override
  public boolean exists(DatasetName dataset) {
    return dataset.equals(DATASET);
  }

  @Override
  public Optional<Entity> find(TableName name) {
    return Optional.ofNullable(tables.get(name));
  }

  @Override
  public void close() {
    node.close().await();
  }

  PlannedQuery plan(String sql, int shards) {
    return plan(sql, shards, Settings.DEFAULT);
  }

  PlannedQuery plan(String sql, int shards, Settings settings) {
    return planner.plan(query(sql), new Target(ENVIRONMENT, shards, settings));
  }

  static Settings joining(Settings.Joins joins) {
    return new Settings(joins, 16, 16, Long.MAX_VALUE, false);
  }

  /// EXPLAIN's text, without the estimates.
  String outline(String sql, int shards) {
    return explain(sql, shards).replaceAll(" {2}\\(~.* rows?\\)", "");
  }

  String explain(String sql, int shards) {
    return explain(sql, shards, Settings.DEFAULT);
  }

  String explain(String sql, int shards, Settings settings) {
    ExplainedQuery explained =
        planner.explain(query(sql), new Target(ENVIRONMENT, shards, settings));
    return String.join("\n", explained.stages().stream().flatMap(List::stream).toList());
  }

  Set<String> rulesFiredBy(String sql) {
    fired.clear();
    plan(sql, 1);
    return Set.copyOf(fired);
  }

  /// The query's rows. A plan for several shards runs on one too.
  List<List<Object>> run(String sql, int shards) {
    return run(plan(sql, shards));
  }

  /// Checks that the plans for one shard, for several, and with shuffles give what the query means.
  void assertKeepsMeaning(String sql) {
    List<List<Object>> meant = new NaiveInterpreter(contents, ENVIRONMENT).run(query(sql));
    assertGives(meant, sql, 1, Settings.DEFAULT);
    assertGives(meant, sql, 3, Settings.DEFAULT);
    assertGives(meant, sql, 3, joining(Settings.Joins.SHUFFLE));
  }

  private void assertGives(List<List<Object>> rows, String sql, int shards, Settings settings) {
    assertThat(run(plan(sql, shards, settings)))
        .as(() -> sql + "\n" + explain(sql, shards, settings))
        .containsExactlyInAnyOrderElementsOf(rows);
  }

  private Query query(String sql) {
    return ((BoundStatement.Select) bind(SqlParser.parseScript(sql).getFirst())).query();
  }

  private BoundStatement bind(Statement statement) {
    Map<String, Literal> parameters =
        Map.of("day", new Literal(LocalDate.of(2026, 1, 3), ScalarType.DATE));
    return Analyzer.analyze(
        statement, new AnalysisContext(this, "local", DATASET, parameters, List.of(), ENVIRONMENT));
  }

  private void execute(Statement statement) {
    switch (bind(statement)) {
      case BoundDefinition.CreateTable it -> {
        Entity.Table table =
            new Entity.Table(it.name().table(), it.name(), it.layout(), it.metadata(), List.of());
        tables.put(it.name(), table);
        contents.put(table.id(), new ArrayList<>());
        if (it.query() != null) {
          insert(table, it.query());
        }
      }
      case BoundManipulation.Write it -> insert(it.table(), it.query());
      default -> throw new IllegalArgumentException("Only CREATE TABLE and INSERT are supported");
    }
  }

  private void insert(Entity.Table table, Query rows) {
    List<DataFile> files = new ArrayList<>(table.files());
    for (Batch batch : batches(planner.planWrite(rows, DATASET, table.layout(), ONE_SHARD))) {
      Written.fromBatch(batch).forEach(it -> files.add(((Written.NewFile) it).file()));
    }
    tables.put(
        table.name(),
        new Entity.Table(table.id(), table.name(), table.layout(), table.metadata(), files));
    contents.get(table.id()).addAll(run(planner.plan(rows, ONE_SHARD)));
  }

  List<List<Object>> run(PlannedQuery plan) {
    return batches(plan).stream()
        .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
        .toList();
  }

  private List<Batch> batches(PlannedQuery plan) {
    Mixer mixer = new Mixer(node);
    return mixer
        .run(plan, mixer.shards(), Reporting.NONE)
        .ofType(QueryEvent.Rows.class)
        .map(QueryEvent.Rows::rows)
        .toList()
        .timeout(1, TimeUnit.MINUTES)
        .blockingGet();
  }
}
