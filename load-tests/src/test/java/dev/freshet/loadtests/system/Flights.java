package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.oracle.DuckDb;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/// Three million flights: on-time records of the U.S. Bureau of Transportation Statistics, as the
/// npm package vega-datasets publishes them.
final class Flights {
  static final long ROWS = 3_000_000;
  static final String TABLE = "air.flights";

  /// Few enough rows that the console draws them all.
  static final String BUSIEST_AIRPORTS =
      """
      SELECT origin, COUNT(*) AS flights, SUM(delay) AS minutes_late, MAX(distance) AS longest
      FROM air.flights
      GROUP BY origin
      ORDER BY flights DESC, origin
      LIMIT 10
      """;

  /// Hundreds of billions of rows: only a cancel ends it.
  static final String ENDLESS =
      """
      SELECT origin, COUNTIF(MOD(delay + n, 7) = 0) AS matches
      FROM air.flights CROSS JOIN UNNEST(GENERATE_ARRAY(1, 100000)) AS n
      GROUP BY origin
      """;

  private Flights() {}

  /// Loads the CSV file into a new table, whose schema is inferred.
  static void load(Client server) throws Exception {
    try (Command load = Command.load(server.address(), TABLE, csv())) {
      load.awaitSuccess();
    }
  }

  /// DuckDB's answer, from the original Parquet file.
  static List<List<Object>> answer(String sql) throws Exception {
    try (DuckDb duckDb = DuckDb.inMemory()) {
      duckDb.execute("CREATE SCHEMA air; CREATE VIEW air.flights AS FROM " + parquet());
      return duckDb.query(sql);
    }
  }

  static Path csv() throws Exception {
    Path csv = Checkout.dataFolder().resolve("flights-3m.csv");
    if (Files.notExists(csv)) {
      Path unfinished = Files.createTempFile(Checkout.dataFolder(), "flights-3m", ".part");
      try (DuckDb duckDb = DuckDb.inMemory()) {
        duckDb.execute(
            "COPY (FROM %s) TO %s (FORMAT csv)".formatted(parquet(), DuckDb.quote(unfinished)));
      }
      Files.move(unfinished, csv, StandardCopyOption.ATOMIC_MOVE); // Another test may be here too.
    }
    return csv;
  }

  private static String parquet() {
    Path file = Checkout.dataFolder().resolve("flights-3m.parquet");
    assertThat(file).as("The flights, which .ci/run installs").exists();
    return DuckDb.quote(file);
  }
}
