package dev.freshet.loadtests.replicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.process.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MariaDbIT {
  private static final String KINDS =
      """
      INSERT INTO kinds VALUES (%d, 18446744073709551615, 255, -8388608, 4294967295, 1.1, 1e-300, -12.50, b'1000000001', 2026, '2026-01-31',
        '23:59:59.50', '2026-01-31 12:00:00.000001', '2026-01-31 12:00:00', 'it''s', 'a,c', '{"a": [1, null]}', 'å😀', '€å', 'ab', x'00ff', x'ff00',
        '123e4567-e89b-12d3-a456-426655440000');
      INSERT INTO kinds (id, words) VALUES (%1$d + 1, NULL);
      """;

  @TempDir static Path folder;
  private static MariaDbServer mariaDb;
  private static Server freshet;

  @BeforeAll
  static void start() throws Exception {
    mariaDb = new MariaDbServer(folder.resolve("mariadb"));
    freshet = Server.serve(folder.resolve("store"), List.of());
  }

  @AfterAll
  static void stop() {
    freshet.close();
    mariaDb.close();
  }

  @Test
  void valuesAndChangesOfEveryKindArriveRightOrAsDeadLetters() throws Exception {
    mariaDb.sql(
        "mysql",
        """
        CREATE DATABASE shop; USE shop;
        CREATE TABLE kinds (id INT PRIMARY KEY, huge BIGINT UNSIGNED, tiny TINYINT UNSIGNED, middle MEDIUMINT, big INT UNSIGNED, single FLOAT,
          twice DOUBLE, price DECIMAL(10, 2), bits BIT(10), born YEAR, day DATE, clock TIME(2), civil DATETIME(6), moment TIMESTAMP NULL,
          choice ENUM('a', 'it''s'), flags SET('a', 'b', 'c'), doc JSON, words TEXT DEFAULT 'x', western VARCHAR(9) CHARSET latin1,
          padded CHAR(5), raw BLOB, sized BINARY(3), tag UUID);
        CREATE TABLE odd (id INT PRIMARY KEY, day DATE, civil DATETIME, moment TIMESTAMP NULL, clock TIME);
        INSERT INTO odd (id, day) VALUES (1, '0000-00-00');
        CREATE TABLE t (id INT PRIMARY KEY, n INT, gone INT); INSERT INTO t VALUES (1, 1, 1), (2, 2, 2);
        """
            + KINDS.formatted(1));
    Replica replica = new Replica(freshet.client(), mariaDb.url("shop"), "shop");
    try (Following shop = Following.start(mariaDb, replica)) {
      shop.change(KINDS.formatted(3));
      String values =
          """
          18446744073709551615|255|-8388608|4294967295|1.1|1.0E-300|-12.5|513|2026|2026-01-31|23:59:59.500|2026-01-31T12:00:00.000001|\
          2026-01-31T06:15:00Z|it's|a,c|{"a":[1,null]}|å😀|€å|ab|AP8=|/wAA|123e4567-e89b-12d3-a456-426655440000\
          """;
      String nulls = "|null".repeat(22);
      shop.expect(
          "SELECT * FROM kinds ORDER BY id",
          "1|" + values,
          "2" + nulls,
          "3|" + values,
          "4" + nulls);

      shop.change(
          """
          INSERT INTO odd VALUES (2, '2026-00-31', NULL, NULL, NULL), (3, NULL, 0, NULL, NULL), (4, NULL, NULL, 0, NULL),
            (5, NULL, NULL, NULL, '-00:00:01'), (6, NULL, NULL, NULL, '838:59:59'), (7, NULL, NULL, NULL, NULL);
          UPDATE t SET id = 3 WHERE id = 1; DELETE FROM t WHERE id = 2;
          """);
      shop.expect("SELECT * FROM t", "3|1|1");
      shop.expect("SELECT id FROM odd", "7");
      shop.expect(
          "SELECT STRING_AGG(SPLIT(cause, ':')[0], ' ' ORDER BY id) FROM _dead_letters",
          "day day civil moment clock clock");

      shop.change("TRUNCATE odd; INSERT INTO odd (id) VALUES (8); FLUSH LOGS");
      shop.expect("SELECT id FROM odd", "8");
    }
    // The log now holds rows of a table that is no longer as it was.
    mariaDb.sql(
        "shop",
        """
        INSERT INTO t VALUES (4, 4, 4); ALTER TABLE t ADD size INT DEFAULT 42, DROP gone, MODIFY n BIGINT UNSIGNED;
        INSERT INTO t VALUES (5, 18446744073709551615, 1); DELETE FROM kinds WHERE id = 2;
        """);
    try (Following shop = Following.start(mariaDb, replica)) {
      shop.expect("SELECT * FROM t ORDER BY id", "3|1|42", "4|4|42", "5|18446744073709551615|1");
      shop.expect("SELECT id FROM kinds ORDER BY id", "1", "3", "4");
      shop.change(
          "CREATE TABLE late (id INT PRIMARY KEY); INSERT INTO late VALUES (1); ALTER TABLE t DROP"
              + " size; DELETE FROM t WHERE id > 3");
      shop.expect("SELECT * FROM late", "1");
      shop.change("UPDATE t SET n = 9");
      shop.expect("SELECT * FROM t", "3|9");
    }
    assertThat(replica.run("--verify")).contains("exit 0", "kinds equals its source");
  }

  @Test
  void theCheckSaysWhatTheServerAndTheUserLack() throws Exception {
    mariaDb.sql(
        "mysql",
        """
        CREATE DATABASE lacking; CREATE TABLE lacking.t (id INT PRIMARY KEY) ENGINE MyISAM;
        CREATE USER reader; GRANT SELECT ON lacking.* TO reader; SET GLOBAL binlog_format = MIXED;
        """);
    try {
      assertThat(
              new Replica(
                      freshet.client(), mariaDb.url("lacking").replace("root", "reader"), "lacking")
                  .run())
          .contains(
              "exit 1", "binlog_format is MIXED", "GRANT REPLICATION SLAVE", "kept by MyISAM");
    } finally {
      mariaDb.sql("mysql", "SET GLOBAL binlog_format = ROW");
    }
  }

  @Test
  void survivesKills() throws Exception {
    var outcome = new ReplicationKills(Bank.in(mariaDb, 100), folder.resolve("killed"), 2).run(1);
    assertThat(outcome.rowsCompared()).isGreaterThan(20_011);
  }
}
