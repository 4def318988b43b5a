package dev.freshet.server.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.server.TestNode;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Two nodes share a store and know nothing of each other, so only the log keeps their writes
/// apart.
class ConcurrentWritesTest {
  private static final int ROUNDS = 8;

  private static Vertx vertx;
  private static TestNode first;
  private static TestNode second;

  @BeforeAll
  static void start(@TempDir Path store) {
    vertx = Vertx.vertx();
    first = new TestNode(vertx, store);
    second = new TestNode(vertx, store);
  }

  @AfterAll
  static void stop() {
    first.close();
    second.close();
    vertx.close().await();
  }

  @Test
  void losesNoUpdate() throws Exception {
    first.run("CREATE TABLE d.counter AS SELECT 0 AS n");

    race(List.of(first, second, first, second), _ -> "UPDATE d.counter SET n = n + 1 WHERE TRUE");

    assertThat(second.answer("SELECT n FROM d.counter"))
        .isEqualTo("[[\"%s\"]]".formatted(4 * ROUNDS));
  }

  @Test
  void mergesInsertEachKeyOnce() throws Exception {
    first.run("CREATE TABLE d.seen (k INT64, n INT64)");

    race(
        List.of(first, second),
        round ->
            """
            MERGE d.seen USING UNNEST([%s]) s ON k = s
            WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s, 1)
            """
                .formatted(round));

    assertThat(first.answer("SELECT COUNT(*), MIN(n), MAX(n) FROM d.seen"))
        .isEqualTo("[[\"%s\",\"2\",\"2\"]]".formatted(ROUNDS));
  }

  @Test
  void losesNoAlteration() throws Exception {
    first.run("CREATE TABLE d.wide AS SELECT 1 AS n");
    var names = new AtomicInteger();

    race(
        List.of(first, second),
        _ -> "ALTER TABLE d.wide ADD COLUMN c%s INT64".formatted(names.incrementAndGet()));

    assertThat(first.answer("SELECT * FROM d.wide"))
        .isEqualTo("[[\"1\"" + ",null".repeat(2 * ROUNDS) + "]]");
  }

  @Test
  void updatesEveryRowBesideAStreamOfChanges() throws Exception {
    first.run(
        """
        CREATE TABLE d.live (k INT64 PRIMARY KEY NOT ENFORCED, sent INT64, n INT64)
        AS SELECT k, 0, 0 FROM UNNEST(GENERATE_ARRAY(0, 19999)) k
        """);
    var updating = new AtomicBoolean(true);
    try (var thread = Executors.newSingleThreadExecutor()) {
      Future<Integer> sender =
          thread.submit(
              () -> {
                int sent = 0;
                do {
                  upsert("live", "'k':%s,'sent':1,'_UNCHANGED_COLUMNS':['n']".formatted(sent++));
                } while (updating.get() && sent < 20_000);
                return sent;
              });
      try {
        for (int round = 0; round < 3; round++) {
          first.run("UPDATE d.live SET n = n + 1 WHERE TRUE");
        }
      } finally {
        updating.set(false);
      }
      int sent = sender.get();

      assertThat(first.answer("SELECT COUNT(*), COUNTIF(n = 3), SUM(sent) FROM d.live"))
          .isEqualTo("[[\"20000\",\"20000\",\"%s\"]]".formatted(sent));
    }
  }

  @Test
  void anUpdatedRowStillOutranksOlderChanges() {
    first.run("CREATE TABLE d.ranked (k INT64 PRIMARY KEY NOT ENFORCED, n INT64)");
    upsert("ranked", "'k':1,'n':1,'_CHANGE_SEQUENCE_NUMBER':'B'");
    first.run(
        """
        UPDATE d.ranked SET n = n + 1 WHERE TRUE;
        MERGE d.ranked USING UNNEST([1]) s ON k = s WHEN MATCHED THEN UPDATE SET n = n + 1
        """);

    upsert("ranked", "'k':1,'n':0,'_CHANGE_SEQUENCE_NUMBER':'A'");

    assertThat(first.answer("SELECT n FROM d.ranked")).isEqualTo("[[\"3\"]]");
  }

  private static void upsert(String table, String fields) {
    String body =
        "{'changes':[{'table':'%s','rows':[{'_CHANGE_TYPE':'UPSERT',%s}]}]}"
            .formatted(table, fields);
    TestNode.Response reply =
        first.post("/v1/projects/local/datasets/d/changes", body.replace('\'', '"'));
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
  }

  /// In each round the writers start together. Each loses at most once to each of the others.
  private static void race(List<TestNode> writers, IntFunction<String> statement) throws Exception {
    try (var threads = Executors.newFixedThreadPool(writers.size())) {
      for (int round = 0; round < ROUNDS; round++) {
        List<Future<String>> answers = new ArrayList<>();
        for (TestNode writer : writers) {
          String sql = statement.apply(round);
          answers.add(threads.submit(() -> writer.answer(sql)));
        }
        for (Future<String> answer : answers) {
          assertThat(answer.get()).isEqualTo("[]");
        }
      }
    }
  }
}
