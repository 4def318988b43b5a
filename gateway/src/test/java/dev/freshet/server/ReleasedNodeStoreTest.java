package dev.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cluster.membership.LocalMembership;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.server.access.ReleasedAccounts;
import dev.freshet.server.history.HistoryBounds;
import dev.freshet.server.history.JobHistory;
import dev.freshet.server.history.JobKey;
import dev.freshet.server.result.ResultPacks;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableName;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Opens a store that a released node wrote, with one of each thing that users can store. The
/// fixture's bytes never change, and neither may what is expected here.
@ExtendWith(VertxExtension.class)
class ReleasedNodeStoreTest {
  private static final String API = "/bigquery/v2/projects/local/";
  private static final String CHANGES = "/v1/projects/local/datasets/d/changes";

  /// Over 32 KB of text that does not repeat, which is stored as symbols.
  private static final String TEXTS =
      "SELECT n, FORMAT('https://example.com/orders/%d/lines', n) url FROM UNNEST(GENERATE_ARRAY(1,"
          + " 1000)) n";

  private static final String TYPES =
      """
      SELECT TRUE a, -1 b, 0.1 + 0.2 c, NUMERIC '1.5' d, BIGNUMERIC '1e38' e, 'é' f, b'\\x00' g,
        DATE '2026-01-31' h, TIME '01:02:03.5' i, DATETIME '2026-01-31 01:02:03' j,
        TIMESTAMP '2026-01-31 01:02:03.000004+00' k, INTERVAL 1 DAY l, JSON '{"a":[1,null]}' m,
        [STRUCT(1 AS x, ['y'] AS y)] n
      """;

  private static final String SCRIPT =
      """
      CREATE TABLE d.types AS %s;
      CREATE TABLE d.texts AS %s;
      CREATE TABLE d.orders (id INT64 PRIMARY KEY NOT ENFORCED, day DATE DEFAULT '2026-01-31',
        total NUMERIC(9, 2))
      PARTITION BY day CLUSTER BY id OPTIONS (description = 'Orders', labels = [('a', 'b')]);
      INSERT d.orders (id, total) VALUES (1, 1), (2, 2), (3, 3), (4, 4);
      CREATE SNAPSHOT TABLE d.saved CLONE d.orders;
      DELETE d.orders WHERE id = 1;
      CREATE TABLE d.trial CLONE d.orders;
      ALTER TABLE d.orders ADD FOREIGN KEY (id) REFERENCES d.trial (id) NOT ENFORCED;
      CREATE FUNCTION d.twice(x ANY TYPE) AS (2 * x);
      CREATE TABLE FUNCTION d.above(least INT64) AS SELECT id FROM d.orders WHERE id > least;
      CREATE PROCEDURE d.count_orders(OUT n INT64) BEGIN SET n = (SELECT COUNT(*) FROM d.orders); END;
      CREATE VIEW d.doubled (twice) AS SELECT d.twice(id) FROM d.orders;
      CREATE MATERIALIZED VIEW d.revenue AS SELECT SUM(total) total FROM d.orders
      """
          .formatted(TYPES, TEXTS);

  @TempDir Path folder;

  @Test
  void formatOneOpensWhole(Vertx vertx) throws IOException {
    Path fixture = Path.of("src/test/resources/store-1");
    Path copy = folder.resolve("store");
    try (Stream<Path> paths = Files.walk(fixture)) {
      for (Path path : paths.toList()) {
        Files.copy(path, copy.resolve(fixture.relativize(path)));
      }
    }
    assertThat(StoreTools.check(new StoreOptions.Directory(copy)).faults()).isEmpty();
    BlobStore store = new DirectoryStore(copy);
    ReleasedAccounts.check(store);
    checkJobs(store);
    try (TestNode node = new TestNode(vertx, copy)) {
      checkTables(node);
    }
  }

  /// `-Dfixture=DIR`, for a folder that does not exist, writes the fixture of a new format.
  @Test
  @EnabledIfSystemProperty(named = "fixture", matches = ".+")
  void write(Vertx vertx) {
    Path path = Path.of(System.getProperty("fixture"));
    try (TestNode node = new TestNode(vertx, path)) {
      node.run(SCRIPT);
      send(
          node,
          CHANGES,
          "{`changes`:[{`table`:`orders`,`rows`:["
              + change("DELETE", 2, "B")
              + ","
              + change("UPSERT", 3, "B")
              + "]}]}");
      byte[] access = json("{`access`:[{`role`:`READER`,`userByEmail`:`viewer`}]}").getBytes(UTF_8);
      assertThat(node.send(HttpMethod.PATCH, API + "datasets/d", Map.of(), access).status())
          .isEqualTo(200);
      runJob(node, "small", "SELECT 'one' AS word");
      runJob(node, "large", "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 70000)) n ORDER BY n");
      runJob(node, "failed", "SELECT nope");
    }
    ReleasedAccounts.write(new DirectoryStore(path));
  }

  private static void checkTables(TestNode node) {
    assertThat(node.answer("SELECT * FROM d.types"))
        .isEqualTo(node.answer(TYPES))
        .startsWith("[[true,");
    assertThat(node.answer("SELECT * FROM d.texts ORDER BY n"))
        .isEqualTo(node.answer(TEXTS + " ORDER BY n"))
        .contains("orders/1000/");
    assertThat(values(node, "SELECT id FROM d.saved ORDER BY 1")).isEqualTo("1,2,3,4");
    assertThat(values(node, "SELECT id FROM d.trial ORDER BY 1")).isEqualTo("2,3,4");
    assertThat(values(node, "SELECT twice FROM d.doubled ORDER BY 1")).isEqualTo("6,8");
    assertThat(values(node, "SELECT * FROM d.above(3)")).isEqualTo("4");
    assertThat(values(node, "SELECT * FROM d.revenue")).isEqualTo("13");
    assertThat(values(node, "DECLARE n INT64; CALL d.count_orders(n); SELECT n")).isEqualTo("2");
    assertThat(
            values(node, "SELECT table_type FROM d.INFORMATION_SCHEMA.TABLES ORDER BY table_name"))
        .isEqualTo("VIEW,BASE TABLE,MATERIALIZED VIEW,SNAPSHOT,BASE TABLE,CLONE,BASE TABLE");
    assertThat(
            node.answer("SELECT ddl FROM d.INFORMATION_SCHEMA.TABLES WHERE table_name = 'orders'"))
        .contains(
            "NUMERIC(9, 2)",
            "DEFAULT",
            "PRIMARY KEY",
            "FOREIGN KEY",
            "PARTITION BY",
            "CLUSTER BY",
            "Orders",
            "labels");
    assertThat(node.get(API + "datasets/d").json().at("/access/0/userByEmail").asText())
        .isEqualTo("viewer");

    // The tombstone and the sequence number still turn away older changes.
    send(
        node,
        CHANGES,
        "{`changes`:[{`table`:`orders`,`rows`:["
            + change("UPSERT", 2, "A")
            + ","
            + change("DELETE", 3, "A")
            + "]}]}");
    assertThat(values(node, "SELECT id, total FROM d.orders ORDER BY 1")).isEqualTo("3,9,4,4");
  }

  /// Records and results expire, so they are read as of the time when they were written.
  private static void checkJobs(BlobStore store) {
    long then =
        new Catalog(store).dataset(new DatasetName("local", "d")).orElseThrow().timeMillis();
    InstantSource clock = InstantSource.fixed(Instant.ofEpochMilli(then).plusSeconds(60));
    var results =
        new StoredResults(
            new Catalog(store, clock, Runnable::run),
            new Segments(store),
            new ResultPacks(store, clock),
            () -> {},
            clock);
    Membership membership = LocalMembership.start(1).await();
    try (var history = new JobHistory(store, membership, HistoryBounds.USUAL, clock, () -> {})) {
      Function<String, TableName> resultOf =
          id -> history.get(new JobKey("local", id)).ending().result().table();
      assertThat(results.read(resultOf.apply("small"), null, 0, 9).rows().getFirst().row(0))
          .containsExactly("one");
      assertThat(results.read(resultOf.apply("large"), null, 69_999, 9).rows().getFirst().row(0))
          .containsExactly(70_000L);
      assertThat(history.get(new JobKey("local", "failed")).failure())
          .hasMessage("Unrecognized name: nope at [1:8]");
    } finally {
      membership.close().await();
    }
  }

  private static void runJob(TestNode node, String id, String sql) {
    send(
        node,
        API + "jobs",
        "{`jobReference`:{`jobId`:`%s`},`configuration`:{`query`:{`query`:`%s`}}}"
            .formatted(id, sql));
    node.get(API + "queries/" + id + "?timeoutMs=60000&maxResults=0");
  }

  private static String change(String type, int id, String sequence) {
    return "{`id`:%s,`total`:9,`_CHANGE_TYPE`:`%s`,`_CHANGE_SEQUENCE_NUMBER`:`%s`}"
        .formatted(id, type, sequence);
  }

  private static void send(TestNode node, String route, String body) {
    TestNode.Response reply = node.post(route, json(body));
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
  }

  private static String values(TestNode node, String sql) {
    return node.answer(sql).replaceAll("[\\[\\]\"]", "");
  }

  private static String json(String text) {
    return text.replace('`', '"');
  }
}
