package dev.freshet.replicate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.replicate.database.DatabaseStream;
import dev.freshet.replicate.postgres.Postgres;
import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.Login;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What goes wrong with a stream from a real PostgreSQL, and each remedy.
class RepairTest {
  @TempDir static Path store;
  private static EmbeddedPostgres postgres;
  private static Replicating freshet;
  private String name;

  @BeforeAll
  static void start() throws IOException {
    postgres =
        EmbeddedPostgres.builder()
            .setServerConfig("wal_level", "logical")
            .setServerConfig("listen_addresses", "127.0.0.1")
            .start();
    freshet = new Replicating(store);
  }

  @AfterAll
  static void stop() throws IOException {
    freshet.close();
    postgres.close();
  }

  @Test
  void aKilledBackfillGoesOnAndAReplacedTableStopsTheStreamUntilItIsCopiedAgain()
      throws SQLException {
    source(
        "resumed",
        "CREATE TABLE a AS SELECT 1 id; ALTER TABLE a ADD PRIMARY KEY (id); CREATE TABLE b (LIKE a"
            + " INCLUDING ALL); INSERT INTO b VALUES (2)");
    Consumer<String> dies =
        line -> {
          if (line.endsWith("rows of b")) {
            throw new IllegalStateException("killed");
          }
        };
    assertThatThrownBy(() -> stream(dies).run()).hasMessage("killed");
    change("INSERT INTO a VALUES (3); INSERT INTO b VALUES (4)");
    run();
    assertThat(freshet.log)
        .contains("Read 2 rows of b")
        .noneMatch(line -> line.endsWith("rows of a"));
    assertThat(freshet.rows("SELECT * FROM resumed.a UNION ALL SELECT * FROM resumed.b ORDER BY 1"))
        .isEqualTo("[[1],[2],[3],[4]]");

    freshet.node.run("CREATE OR REPLACE TABLE resumed.a AS SELECT 9 AS id");
    assertThatThrownBy(this::run).hasMessageContainingAll("a was replaced", "--resync a");
    assertThat(
            freshet.rows(
                "SELECT state, detail LIKE '%replaced%' FROM"
                    + " resumed.INFORMATION_SCHEMA.REPLICATION_STREAMS"))
        .isEqualTo("[[FAILED,true]]");
    List<String> meanwhile = new ArrayList<>();
    stream(_ -> meanwhile.add(freshet.rows("SELECT * FROM resumed.a ORDER BY 1")), "resync=a")
        .run();
    assertThat(meanwhile).startsWith("[[9]]").endsWith("[[1],[3]]");

    freshet.node.run("DROP TABLE resumed.b");
    assertThatThrownBy(this::run).hasMessageContainingAll("b was dropped", "--resync b");
  }

  @Test
  void aTableMadeBeforehandIsAdoptedAndItsDeadLettersAreReplayedWithoutUndoingLaterChanges()
      throws SQLException {
    source(
        "adopted",
        "CREATE TABLE t (id int PRIMARY KEY, day date, n numeric); INSERT INTO t VALUES (1,"
            + " '2026-01-31', 0.125), (2, NULL, 0.125), (3, NULL, 1)");
    freshet.node.run(
        """
        CREATE SCHEMA adopted;
        CREATE TABLE adopted.t (id INT64, day DATE, n NUMERIC(5, 2), datastream_metadata STRUCT<uuid STRING, source_timestamp INT64>) PARTITION BY day\
        """);
    run();
    assertThat(
            freshet.rows("SELECT dead_letters FROM adopted.INFORMATION_SCHEMA.REPLICATION_STREAMS"))
        .isEqualTo("[[2]]");
    assertThat(freshet.node.get("/metrics").body())
        .contains(
            "freshet_replication_dead_letters{dataset=\"adopted\",project=\"local\",stream=\"s\"}"
                + " 2");
    change("UPDATE t SET n = 2 WHERE id = 2");
    freshet.node.run("UPDATE adopted.t SET n = 7 WHERE id = 3");
    assertThatThrownBy(() -> run("verify")).hasMessageContaining("--resync t");
    assertThat(freshet.log)
        .contains("t differs: it lacks 2 of the source's rows, and has 1 that the source does not");

    freshet.node.run(
        "UPDATE adopted.t SET n = 1 WHERE id = 3; ALTER TABLE adopted.t ALTER COLUMN n SET DATA"
            + " TYPE NUMERIC");
    run("replay", "verify");
    assertThat(freshet.log).contains("Replayed 2 dead letters; 0 are left", "t equals its source");
    assertThat(
            freshet.rows(
                "SELECT id, n, LENGTH(datastream_metadata.uuid) FROM adopted.t ORDER BY 1"))
        .isEqualTo("[[1,0.125,36],[2,2,36],[3,1,36]]");
    assertThat(
            freshet.rows(
                "SELECT MAX(partition_id) LIKE '%NULL%', COUNT(*) FROM"
                    + " adopted.INFORMATION_SCHEMA.PARTITIONS WHERE table_name = 't'"))
        .isEqualTo("[[true,2]]");
  }

  @Test
  void rowsOfUnknownOriginAndALostSlotStopTheStreamAndRemovingItLeavesNothingAtTheSource()
      throws SQLException {
    source("lost", "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
    freshet.node.run("CREATE SCHEMA lost; CREATE TABLE lost.t AS SELECT 9 AS id");
    assertThatThrownBy(this::run).hasMessageContainingAll("has rows", "--resync t");
    change(
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database ="
            + " 'lost'");
    assertThatThrownBy(this::run).hasMessageContainingAll("is gone", "--resync-all");
    run("resync-all");
    stream(_ -> {}).remove();

    assertThat(freshet.rows("SELECT * FROM lost.t")).isEqualTo("[[1]]");
    assertThat(
            freshet
                .node
                .get("/v1/projects/local/datasets/lost/changes/positions")
                .json()
                .path("positions"))
        .isEmpty();
    assertThat(
            change(
                "SELECT slot_name FROM pg_replication_slots WHERE database = 'lost' UNION SELECT"
                    + " pubname FROM pg_publication"))
        .isEmpty();
  }

  @Test
  void anAddressCannotHoldAPassword() {
    for (String url :
        List.of(
            "postgres://app:hunter2@db/shop",
            "mysql://app:hun/t@er2@db/shop",
            "postgres://app@db/shop?password=hunter2")) {
      assertThatThrownBy(() -> Login.parse(url, null))
          .hasMessageContaining("FRESHET_SOURCE_PASSWORD")
          .hasMessageNotContaining("er2");
    }
    assertThat(Login.parse("postgres://a%40b@my_db/shop?sslmode=require", "hunter2"))
        .hasToString("postgres://a@b@my_db:5432/shop");
  }

  private void source(String database, String statements) throws SQLException {
    name = "postgres";
    change("CREATE DATABASE " + database);
    name = database;
    change(statements);
  }

  private List<List<String>> change(String statements) throws SQLException {
    try (Connection connection = postgres.getDatabase("postgres", name).getConnection()) {
      return Jdbc.run(connection, statements);
    }
  }

  private void run(String... flags) {
    stream(_ -> {}, flags).run();
  }

  private DatabaseStream stream(Consumer<String> listener, String... flags) {
    Login login =
        Login.parse("postgres://postgres@127.0.0.1:" + postgres.getPort() + "/" + name, null);
    return new DatabaseStream(
        slot -> new Postgres(login, slot, null),
        freshet.claim(name, listener),
        Replicating.once(flags));
  }
}
