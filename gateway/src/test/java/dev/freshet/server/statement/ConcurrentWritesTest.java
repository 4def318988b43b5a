package dev.freshet.server.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.server.TestNode;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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
