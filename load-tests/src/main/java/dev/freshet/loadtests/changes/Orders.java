package dev.freshet.loadtests.changes;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.oracle.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;

/// The benchmark's table, as a replica of a shop's orders has it, on each engine.
///
/// @param keys a multiple of 1,000
/// @param withMetadata whether it has Datastream's STRUCT, with a UUID in each row
record Orders(int keys, int batchRows, boolean withMetadata) {
  static final int DAYS = 365;
  static final int MAX_CENTS = 100_000;
  static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);

  static int firstDay(int key) {
    return key % DAYS;
  }

  /// Squares modulo a prime, which compress no better than the random amounts that follow.
  static int firstCents(int key) {
    return (int) ((long) key * key % 1_000_003 % MAX_CENTS);
  }

  /// Makes `shop.orders`.
  void create(Client freshet, Duration retention) throws IOException, InterruptedException {
    freshet.query(
        """
        CREATE SCHEMA shop OPTIONS (retention_seconds = %s);
        CREATE TABLE shop.orders (
          id INTEGER PRIMARY KEY NOT ENFORCED, created_at TIMESTAMP, amount NUMERIC %s)
        PARTITION BY DATE(created_at) CLUSTER BY id;
        INSERT shop.orders
        SELECT id,
          TIMESTAMP_ADD(TIMESTAMP '%s', INTERVAL MOD(id, %s) * 86400 + MOD(id * id, 86399) SECOND),
          CAST(MOD(MOD(id * id, 1000003), %s) AS NUMERIC) / 100 %s
        FROM (SELECT a * 1000 + b AS id
              FROM UNNEST(GENERATE_ARRAY(0, %s)) a, UNNEST(GENERATE_ARRAY(0, 999)) b);
        OPTIMIZE TABLE shop.orders
        """
            .formatted(
                retention.toSeconds(),
                metadata("datastream_metadata STRUCT<uuid STRING, source_timestamp INT64>"),
                FIRST_DAY,
                DAYS,
                MAX_CENTS,
                metadata("STRUCT(GENERATE_UUID(), 1735689600000)"),
                keys / 1000 - 1));
  }

  private String metadata(String sql) {
    return withMetadata ? ", " + sql : "";
  }

  /// Makes `still.orders`, which no change touches.
  void copy(Client freshet) throws IOException, InterruptedException {
    freshet.query(
        """
        CREATE SCHEMA still OPTIONS (retention_seconds = 0);
        CREATE TABLE still.orders PARTITION BY DATE(created_at) CLUSTER BY id
        AS SELECT * FROM shop.orders;
        OPTIMIZE TABLE still.orders
        """);
  }

  /// DuckDB's upserts a second. Only the statement that commits each batch is timed.
  double duckDbRate(Path file, Duration time) throws SQLException {
    String row =
        """
        TIMESTAMP '%s' + to_seconds(floor(random() * %s * 86400)::BIGINT), floor(random() * %s) / 100
        %s
        """
            .formatted(
                FIRST_DAY,
                DAYS,
                MAX_CENTS,
                metadata("{'uuid': uuid()::VARCHAR, 'source_timestamp': epoch_ms(now())}"));
    try (DuckDb duckDb = DuckDb.open(file, Runtime.getRuntime().availableProcessors())) {
      duckDb.execute(
          """
          CREATE TABLE orders (id BIGINT PRIMARY KEY, created_at TIMESTAMP, amount DECIMAL(18, 2)
            %s);
          INSERT INTO orders SELECT range, %s FROM range(%s);
          CHECKPOINT
          """
              .formatted(
                  metadata("datastream_metadata STRUCT(uuid VARCHAR, source_timestamp BIGINT)"),
                  row,
                  keys));
      long nanos = 0;
      long rows = 0;
      while (nanos < time.toNanos()) {
        duckDb.execute(
            """
            CREATE OR REPLACE TEMPORARY TABLE batch AS SELECT id, %s
            FROM (SELECT DISTINCT floor(random() * %s)::BIGINT AS id FROM range(%s))
            """
                .formatted(row, keys, batchRows));
        long start = System.nanoTime();
        duckDb.execute("INSERT OR REPLACE INTO orders SELECT * FROM batch");
        nanos += System.nanoTime() - start;
        rows += batchRows;
      }
      return rows * 1e9 / nanos;
    }
  }
}
