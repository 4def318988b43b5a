package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.process.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A year of daily partitions, with a row a minute.
class PruningIT {
  private static final int ROWS_A_DAY = 24 * 60;

  private static Server server;

  @BeforeAll
  static void start(@TempDir Path store) throws Exception {
    server = Server.serve(store, List.of());
    server
        .client()
        .query(
            """
            CREATE SCHEMA plant;
            CREATE TABLE plant.readings PARTITION BY DATE(ts) AS
            SELECT TIMESTAMP_ADD(TIMESTAMP '2025-01-01', INTERVAL n MINUTE) AS ts, n
            FROM UNNEST(GENERATE_ARRAY(0, 365 * 24 * 60 - 1)) AS n
            """);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1   | DATE(ts) = '2025-03-14'
          1   | DATE(ts) = @day
          1   | DATE(ts) = DATE_ADD(DATE '2025-03-01', INTERVAL 13 DAY)
          1   | TIMESTAMP_TRUNC(ts, DAY) = '2025-03-14'
          1   | ts >= '2025-03-14' AND ts < '2025-03-15'
          2   | DATE(ts) IN ('2025-01-01', '2025-12-31')
          2   | DATE(ts) = @day OR DATE(ts) = '2025-07-01'
          28  | DATE_TRUNC(DATE(ts), MONTH) = '2025-02-01'
          365 | n >= 0
          """)
  void scansOnlyTheDaysAskedFor(long days, String filter) throws Exception {
    ObjectNode query =
        Client.message("SELECT COUNTIF(MOD(n, 2) = 0) FROM plant.readings WHERE " + filter);
    query.putObject("params").putObject("day").put("type", "DATE").put("value", "2025-03-14");

    Result result = server.client().query(query);

    assertThat(result.onlyLong()).isEqualTo(days * ROWS_A_DAY / 2);
    assertThat(result.stat("partitionsTotal")).isEqualTo(365);
    assertThat(result.stat("partitionsScanned")).isEqualTo(days);
    assertThat(result.stat("rowsScanned")).isEqualTo(days * ROWS_A_DAY);
  }
}
