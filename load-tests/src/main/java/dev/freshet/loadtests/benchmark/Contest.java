package dev.freshet.loadtests.benchmark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.benchmark.Workload.Table;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.oracle.Answers;
import dev.freshet.loadtests.oracle.DuckDb;
import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One workload's tables in both engines, ready for its queries.
public final class Contest implements AutoCloseable {
  private final Workload workload;
  private final Client freshet;
  private final Path folder;
  private final DuckDb duckDb;

  /// The CSV files and DuckDB's database stay in `dataFolder` for later runs.
  public Contest(Workload workload, Client freshet, Path dataFolder, int threads)
      throws IOException, SQLException {
    this.workload = workload;
    this.freshet = freshet;
    folder = Files.createDirectories(dataFolder.resolve(workload.name()));
    duckDb = DuckDb.open(folder.resolve("peer.duckdb"), threads);
  }

  /// Loads each table into each engine that lacks it. Loads are atomic: any rows are all rows.
  public void load() throws IOException, InterruptedException, SQLException {
    load(_ -> true);
  }

  public void load(Predicate<Table> wanted) throws IOException, InterruptedException, SQLException {
    freshet.query("CREATE SCHEMA IF NOT EXISTS " + workload.name());
    for (Table table : workload.tables().stream().filter(wanted).toList()) {
      String create = "CREATE TABLE IF NOT EXISTS %s (%s)".formatted(table.name(), table.columns());
      String anyRow = "SELECT 1 FROM %s LIMIT 1".formatted(table.name());
      duckDb.execute(create);
      if (duckDb.query(anyRow).isEmpty()) {
        duckDb.execute(
            "COPY %s FROM %s (HEADER, ALLOW_QUOTED_NULLS false)"
                .formatted(table.name(), DuckDb.quote(csv(folder, table))));
      }
      ask(create);
      if (ask(anyRow).rows().isEmpty()) {
        String target = workload.name() + "." + table.name();
        try (Command load = Command.load(freshet.address(), target, csv(folder, table))) {
          load.awaitSuccess();
        }
      }
    }
    duckDb.execute("CHECKPOINT");
  }

  /// Runs a query on Freshet and then on DuckDB, each from its text to all of its rows as objects.
  public Round run(Query query) throws IOException, InterruptedException, SQLException {
    return run(query, Client.settings());
  }

  /// The same, with these `settings` in Freshet's message.
  public Round run(Query query, ObjectNode settings)
      throws IOException, InterruptedException, SQLException {
    long start = System.nanoTime();
    Result ours = freshet.query(message(query.sql()).<ObjectNode>set("settings", settings));
    long between = System.nanoTime();
    List<List<@Nullable Object>> theirs = duckDb.query(query.duckDbSql());
    long end = System.nanoTime();
    return new Round(
        ours, between - start, end - between, Answers.differenceInOrder(ours.rows(), theirs));
  }

  /// One query, once on each engine.
  ///
  /// @param difference how the answers differ, if they do
  public record Round(
      Result result, long freshetNanos, long duckDbNanos, Optional<String> difference) {}

  /// The bytes of a table's files in Freshet's store.
  public long freshetBytes(Table table) throws IOException, InterruptedException {
    return ask("SELECT current_physical_bytes FROM %s.INFORMATION_SCHEMA.TABLE_STORAGE WHERE table_name = '%s'"
            .formatted(workload.name(), table.name()))
        .onlyLong();
  }

  /// The bytes of the blocks that hold a table in DuckDB's file.
  public long duckDbBytes(Table table) throws SQLException {
    String sql =
        """
        SELECT COUNT(DISTINCT block) * (SELECT MAX(block_size) FROM pragma_database_size())
        FROM (SELECT UNNEST(list_append(additional_block_ids, block_id)) AS block
              FROM pragma_storage_info('%s'))
        WHERE block >= 0
        """
            .formatted(table.name());
    Object bytes = duckDb.query(sql).getFirst().getFirst();
    return ((Number) requireNonNull(bytes)).longValue();
  }

  public List<Table> tables() {
    return workload.tables();
  }

  public DuckDb duckDb() {
    return duckDb;
  }

  private Result ask(String sql) throws IOException, InterruptedException {
    return freshet.query(message(sql));
  }

  private ObjectNode message(String sql) {
    return Client.message(sql).put("dataset", workload.name());
  }

  /// A table's file in its workload's folder, which is written if it is not there.
  public static Path csv(Path folder, Table table) throws IOException {
    Path file = folder.resolve(table.name() + ".csv");
    if (Files.notExists(file)) {
      Path unfinished = folder.resolve(table.name() + ".part");
      table.source().writeTo(unfinished);
      Files.move(unfinished, file);
    }
    return file;
  }

  @Override
  public void close() throws SQLException {
    duckDb.close();
  }
}
