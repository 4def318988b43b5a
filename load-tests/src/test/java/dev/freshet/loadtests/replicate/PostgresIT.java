package dev.freshet.loadtests.replicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each test has a database and a dataset of one name. Those on values share one stream.
class PostgresIT {
  private static final String LARGE =
      "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) n)";
  private static final String KINDS =
      """
      INSERT INTO kinds VALUES (%d, true, 1.1, '-Infinity', 12.50, 123456789012345678901234567890.000000000000000000000000000001,
        1234.56, '\\x00ff', E'å"\\\\\\n😀', '2026-01-31', '23:59:59.999999', '2026-01-31 12:00:00.5', '2026-01-31 12:00:00-03:30',
        '12:00+05', '1 year -2 mons 3 days -100:00:00.000001', '{"b": [1, null], "a": 9007199254740993}',
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'glad', ARRAY['a,b', 'NULL', '', 'q"\\'], '{1.5,2}', '{"2026-01-31 12:00+01"}', 7, '[1,5)', B'101');
      INSERT INTO kinds (id, truth, words) VALUES (%1$d + 1, NULL, NULL);
      """;

  @TempDir static Path folder;
  private static PostgresServer postgres;
  private static Server freshet;
  private static Following shop;

  @BeforeAll
  static void start() throws Exception {
    postgres = new PostgresServer();
    freshet = Server.serve(folder.resolve("store"), List.of());
    Replica replica =
        database(
            "shop",
            """
            CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN positive AS int CHECK (VALUE > 0);
            CREATE TABLE kinds (id int PRIMARY KEY, truth bool DEFAULT true, single real, twice float8, price numeric(10, 2), exact numeric,
              cash money, raw bytea, words text DEFAULT 'x', day date, clock time, civil timestamp, moment timestamptz, zoned timetz,
              span interval, doc jsonb, tag uuid, feeling mood, names text[], amounts numeric[], moments timestamptz[], few positive,
              reach int4range, bits varbit);
            CREATE TABLE toasted (id int PRIMARY KEY, n int, body text, doc jsonb, day date); ALTER TABLE toasted ALTER doc SET STORAGE EXTERNAL;
            CREATE TABLE odd (id int PRIMARY KEY, day date, moment timestamptz, exact numeric, ns int[], clock time);
            CREATE TABLE altered (id int PRIMARY KEY, n int, gone text, price numeric(5, 2));
            CREATE TABLE emptied (id int PRIMARY KEY); INSERT INTO emptied VALUES (1), (2);
            CREATE TABLE keyless (n int); ALTER TABLE keyless REPLICA IDENTITY FULL;
            CREATE TABLE audited (id int PRIMARY KEY, n int); ALTER TABLE audited REPLICA IDENTITY FULL;
            CREATE SCHEMA "Sales"; CREATE TABLE "Sales"."it's`" (id int PRIMARY KEY, "a b" text, secret text) PARTITION BY RANGE (id);
            CREATE TABLE low PARTITION OF "Sales"."it's`" FOR VALUES FROM (0) TO (10);
            CREATE TABLE high PARTITION OF "Sales"."it's`" FOR VALUES FROM (10) TO (20);
            INSERT INTO "Sales"."it's`" VALUES (1, 'one', 's'), (2, 'two', 's');
            """
                + KINDS.formatted(1));
    shop =
        Following.start(
            postgres, replica, "--append-only=audited", "--exclude-columns=Sales_it_s_.secret");
  }

  @AfterAll
  static void stop() throws Exception {
    shop.close();
    freshet.close();
    postgres.close();
  }

  @Test
  void everyTypeHasItsValueInTheBackfillAndInTheStream() throws Exception {
    shop.change(KINDS.formatted(3));
    String values =
        """
        true|1.1|-Infinity|12.5|123456789012345678901234567890.000000000000000000000000000001|1234.56|AP8=|å"\\
        😀|2026-01-31|23:59:59.999999|2026-01-31T12:00:00.500|2026-01-31T15:30:00Z|12:00:00+05|0-10 3 -100:0:0.000001|\
        {"a":9007199254740993,"b":[1,null]}|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|glad|["a,b","NULL","","q\\"\\\\"]|["1.5","2"]|\
        ["2026-01-31T11:00:00Z"]|7|[1,5)|101\
        """;
    String nulls = "null|".repeat(17) + "[]|[]|[]|null|null|null";
    shop.expect(
        "SELECT * FROM kinds ORDER BY id",
        "1|" + values,
        "2|" + nulls,
        "3|" + values,
        "4|" + nulls);
  }

  @Test
  void largeValuesSurviveUpdatesOfOtherColumnsAndOfTheKey() throws Exception {
    String contents =
        "SELECT id, n, LENGTH(body), LENGTH(TO_JSON_STRING(doc)) FROM toasted ORDER BY id";
    shop.change(
        "INSERT INTO toasted SELECT n, 0, %s, to_jsonb(%1$s) FROM generate_series(1, 3) n"
            .formatted(LARGE));
    shop.expect("SELECT COUNT(*) FROM toasted", "3");
    shop.change(
        """
        UPDATE toasted SET n = 1 WHERE id = 1; UPDATE toasted SET id = 12 WHERE id = 2; UPDATE toasted SET day = 'infinity' WHERE id = 3;
        BEGIN; INSERT INTO toasted VALUES (4, 0, %s); UPDATE toasted SET id = 5 WHERE id = 4; UPDATE toasted SET id = 14 WHERE id = 5; COMMIT;
        """
            .formatted(LARGE));
    shop.expect(contents, "1|1|16000|16002", "12|0|16000|16002", "14|0|16000|4");
    shop.change("UPDATE toasted SET day = NULL WHERE id = 3");
    shop.expect(contents, "1|1|16000|16002", "3|0|16000|16002", "12|0|16000|16002", "14|0|16000|4");
  }

  @Test
  void valuesThatFreshetCannotHoldAreDeadLettersWithTheirCause() throws Exception {
    shop.change(
        """
        INSERT INTO odd (id, day) VALUES (1, 'infinity'), (2, '0044-03-15 BC'), (3, '10000-01-01');
        INSERT INTO odd (id, moment) VALUES (4, '-infinity'), (5, '0001-01-01 00:00+00 BC');
        INSERT INTO odd (id, exact) VALUES (6, 'NaN'), (7, 1e-39), (8, 1e39), (9, 'Infinity');
        INSERT INTO odd (id, ns) VALUES (10, '{1,NULL}'), (11, '{{1},{2}}');
        INSERT INTO odd (id, clock) VALUES (12, '24:00'), (13, NULL);
        """);
    shop.expect("SELECT id FROM odd", "13");
    shop.expect(
        "SELECT STRING_AGG(SPLIT(cause, ':')[0], ' ' ORDER BY id) FROM _dead_letters WHERE"
            + " table_name = 'odd'",
        "day day day moment moment exact exact exact exact ns ns clock");
    shop.change("TRUNCATE odd");
    shop.expect("SELECT COUNT(*) FROM _dead_letters WHERE table_name = 'odd'", "0");
  }

  @Test
  void addedDroppedRenamedAndWidenedColumnsAndNewTablesAreFollowed() throws Exception {
    shop.change(
        """
        INSERT INTO altered VALUES (1, 1, 'x', 1.5); ALTER TABLE altered ADD note text, DROP gone;
        INSERT INTO altered VALUES (2, 2, 2.5, 'b');
        """);
    shop.expect("SELECT * FROM altered ORDER BY id", "1|1|1.5|null", "2|2|2.5|b");
    assertThat(shop.process().output()).doesNotContain("altered has changed");
    shop.change(
        """
        BEGIN; ALTER TABLE altered ADD size int DEFAULT 42, ALTER n TYPE bigint, ALTER price TYPE numeric(40, 20);
        ALTER TABLE altered RENAME note TO remark; INSERT INTO altered VALUES (3, 5000000000, 1e-20, 'c', 1);
        CREATE TABLE late (id int PRIMARY KEY); INSERT INTO late VALUES (1); CREATE TABLE unready (n int); COMMIT;
        """);
    shop.expect(
        "SELECT id, n, price, remark, size FROM altered ORDER BY id",
        "1|1|1.5|null|42",
        "2|2|2.5|b|42",
        "3|5000000000|0.00000000000000000001|c|1");
    shop.change("INSERT INTO late VALUES (2); UPDATE unready SET n = 1");
    shop.expect("SELECT id FROM late ORDER BY id", "1", "2");
    shop.expect(
        "SELECT detail LIKE '%unready has no primary key%' FROM"
            + " INFORMATION_SCHEMA.REPLICATION_STREAMS",
        "true");
  }

  @Test
  void truncationsLogsSchemasAndPartitionsAreFollowed() throws Exception {
    shop.change(
        """
        BEGIN; INSERT INTO emptied VALUES (3); TRUNCATE emptied; INSERT INTO emptied VALUES (4); COMMIT;
        INSERT INTO keyless VALUES (1), (1); DELETE FROM keyless;
        INSERT INTO audited VALUES (1, 1); UPDATE audited SET n = 2; DELETE FROM audited; TRUNCATE audited;
        UPDATE "Sales"."it's`" SET id = 11 WHERE id = 1;
        """);
    shop.expect("SELECT * FROM Sales_it_s_ ORDER BY id", "2|two", "11|one");
    shop.expect("SELECT id FROM emptied", "4");
    String history =
        "SELECT n, datastream_metadata.change_type FROM %s ORDER BY"
            + " LPAD(datastream_metadata.change_sequence_number, 16, '0')";
    shop.expect(history.formatted("keyless"), "1|INSERT", "1|INSERT", "1|DELETE", "1|DELETE");
    shop.expect(
        history.formatted("audited"), "1|INSERT", "2|UPDATE-INSERT", "2|DELETE", "null|TRUNCATE");
  }

  @Test
  void quietTablesDoNotHoldTheSlotBack() throws Exception {
    String head =
        postgres
            .sql(
                "postgres",
                "CREATE TABLE elsewhere AS SELECT generate_series(1, 9999); SELECT"
                    + " pg_current_wal_lsn()")
            .getFirst();
    String passed =
        "SELECT confirmed_flush_lsn >= '"
            + head
            + "' FROM pg_replication_slots WHERE database = 'shop'";
    Following.eventually(() -> assertThat(postgres.sql("shop", passed)).containsExactly("t"));
  }

  @Test
  void aTableIsPartitionedWhileChangesFlowAndThenADayCostsADay() throws Exception {
    shop.change(
        """
        CREATE TABLE orders (id int PRIMARY KEY, created_at timestamptz, total int);
        INSERT INTO orders SELECT n, '2026-01-01 12:00+00'::timestamptz + n % 100 * interval '1 day', 1 FROM generate_series(1, 10000) n;
        """);
    shop.expect("SELECT COUNT(*) FROM orders", "10000");
    String day = "SELECT SUM(total) FROM orders WHERE DATE(created_at) = '2026-01-31'";
    shop.expect(day + " -- before", "100");
    Path script =
        Files.writeString(
            folder.resolve("orders.sql"),
            "\\set id random(1, 10000)\nUPDATE orders SET total = total + 1 WHERE id = :id;");
    try (Command load = postgres.pgbench("shop", "-n", "-f" + script, "-R200", "-T600")) {
      shop.expect("SELECT SUM(total) > 10000 FROM orders", "true");
      shop.replica().rows("ALTER TABLE orders SET PARTITION BY DATE(created_at)");
      load.kill();
    }
    shop.change("UPDATE orders SET total = total + 1000 WHERE id = 30");
    shop.expect(day + " -- after", postgres.sql("shop", "SET TIME ZONE UTC;" + day).getFirst());
    shop.expect(
        "SELECT SUM(total) FROM orders",
        postgres.sql("shop", "SELECT SUM(total) FROM orders").getFirst());
    shop.expect(
        """
        SELECT MAX(total_bytes_processed) FROM region-us.INFORMATION_SCHEMA.JOBS
        WHERE STARTS_WITH(query, 'SELECT SUM(total) FROM orders WHERE') GROUP BY query ORDER BY 1 DESC\
        """,
        "160000",
        "1600");
  }

  @Test
  void aSplitTransactionIsAppliedOnceThoughItsReplicatorIsFencedOff() throws Exception {
    Replica replica =
        database("split", "CREATE TABLE t (n int, body text); ALTER TABLE t REPLICA IDENTITY FULL");
    try (Following first = Following.start(postgres, replica)) {
      first.change("INSERT INTO t SELECT n, repeat('x', 10000) FROM generate_series(1, 6000) n");
      first.expect("SELECT COUNT(*) > 0 FROM t", "true");
      first.process().signal("STOP");
      assertThat(replica.run("--once")).startsWith("exit 0");
      first.process().signal("CONT");
      assertThat(first.process().awaitExit()).isEqualTo(1);
      assertThat(first.process().output()).contains("Another replicator has taken over");
      first.expect("SELECT COUNT(*), COUNT(DISTINCT n) FROM t", "6000|6000");
    }
  }

  @Test
  void aPlainUserIsToldWhatItLacksAndThenReplicatesOverTls() throws Exception {
    Replica owner =
        database(
            "plain",
            "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1); CREATE USER reader"
                + " PASSWORD 'open sesame'");
    String url =
        owner.source().replace("postgres@", "reader@")
            + "?sslmode=verify-full&sslrootcert="
            + postgres.certificate();
    Replica replica = new Replica(freshet.client(), url, "plain");
    String password =
        "--password-file=" + Files.writeString(folder.resolve("password"), "open sesame\r\n");
    assertThat(replica.run(password))
        .contains(
            "exit 1",
            "ALTER ROLE \"reader\" REPLICATION",
            "GRANT SELECT ON \"public\".\"t\"",
            "--publication");
    postgres.sql(
        "plain",
        "ALTER ROLE reader REPLICATION; GRANT SELECT ON t TO reader; CREATE PUBLICATION given FOR"
            + " TABLE t");
    try (Following following =
        Following.start(postgres, replica, password, "--publication=given")) {
      following.change("INSERT INTO t VALUES (2)");
      following.expect("SELECT id FROM t ORDER BY id", "1", "2");
      assertThat(following.process().output() + replica.status("*")).doesNotContain("sesame");
    }
  }

  @Test
  void survivesKills() throws Exception {
    try (PostgresServer own = new PostgresServer()) {
      var outcome = new ReplicationKills(Bank.in(own, 100), folder.resolve("killed"), 1).run(1);
      assertThat(outcome.rowsCompared()).isGreaterThan(100_011);
    }
  }

  private static Replica database(String name, String statements) throws Exception {
    postgres.sql("postgres", "CREATE DATABASE " + name);
    postgres.sql(name, statements);
    return new Replica(freshet.client(), postgres.url(name), name);
  }
}
