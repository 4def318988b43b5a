package dev.freshet.loadtests.flights;

import dev.freshet.loadtests.benchmark.QueryFile;
import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.oracle.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/// Three million on-time records of the U.S. Bureau of Transportation Statistics.
///
/// @param parquet the file that the npm package vega-datasets publishes
public record AirTraffic(Path parquet) implements Workload {
  @Override
  public String name() {
    return "flights_3m";
  }

  @Override
  public List<Table> tables() {
    String columns =
        "departure DATETIME, delay INT64, distance INT64, origin STRING, destination STRING";
    return List.of(new Table("flights", columns, this::write));
  }

  @Override
  public List<Query> queries() throws IOException {
    return QueryFile.read(AirTraffic.class, Map.of());
  }

  private void write(Path file) throws IOException {
    if (Files.notExists(parquet)) {
      throw new IOException(parquet + " is missing. docs/performance.md says where to get it");
    }
    try (DuckDb duckDb = DuckDb.inMemory()) {
      duckDb.execute(
          "COPY (SELECT date AS departure, delay, distance, origin, destination FROM %s) TO %s (FORMAT csv)"
              .formatted(DuckDb.quote(parquet), DuckDb.quote(file)));
    } catch (SQLException e) {
      throw new IOException("Cannot convert " + parquet + ": " + e.getMessage(), e);
    }
  }
}
