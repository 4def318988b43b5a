package dev.freshet.golden;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.window.WindowFunction;
import dev.freshet.server.Mutator;
import dev.freshet.server.TestNode;
import dev.freshet.server.json.Json;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Damaged SQL gives an answer or a clean error.
@ExtendWith(VertxExtension.class)
class MutatedSqlTest {
  private static TestNode node;
  private final Mutator mutator = new Mutator();

  @BeforeAll
  static void start(Vertx vertx, @TempDir Path store) {
    node = new TestNode(vertx, TestNode.options(store, 0).stoppingJobsAfter(Mutator.JOB_TIMEOUT));
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void fromTheGoldenFiles() throws Exception {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of("src/test/resources/golden"))) {
      files = all.filter(Files::isRegularFile).sorted().toList();
    }
    int first = mutator.below(files.size());
    for (int round = 0; round < 2 * Mutator.SCALE; round++) {
      String dataset = "round" + round;
      node.answer("CREATE SCHEMA " + dataset);
      List<GoldenCase> cases = GoldenCase.readAll(files.get((first + round) % files.size()));
      for (GoldenCase valid : cases) {
        if (valid.types == null && valid.error == null) {
          answer(dataset, valid.sql, valid.params); // It makes what later cases read.
        }
        for (int i = 0; i < 8; i++) {
          String sql = mutator.sql(valid.sql, mutator.any(cases).sql);
          mutator.check(sql, () -> answer(dataset, sql, valid.params));
        }
      }
    }
    mutator.assertClean();
    node.awaitIdle();
  }

  @Test
  void fromTheManualsExamples() throws Exception {
    List<String> examples =
        Stream.concat(
                ScalarFunctions.chapters().stream(),
                Stream.of(AggregateFunctions.chapter(), WindowFunction.chapter()))
            .flatMap(chapter -> chapter.entries().stream())
            .map(Chapter.Entry::example)
            .toList();
    for (int i = 0; i < 400 * Mutator.SCALE; i++) {
      String sql = "SELECT " + mutator.sql(mutator.any(examples), mutator.any(examples));
      mutator.check(sql, () -> answer("d", sql, Json.object()));
    }
    mutator.assertClean();
    node.awaitIdle();
  }

  @Test
  void aJobEndsAtTheNodesTimeLimit() {
    assertThat(
            node.answer(
                """
                WITH t AS (SELECT n FROM UNNEST(GENERATE_ARRAY(1, 999999)) n)
                SELECT COUNT(*) FROM t a, t b WHERE MOD(a.n + b.n, 7) = 8
                """))
        .startsWith("stopped")
        .endsWith("timed out after 3000 ms");
  }

  private static String answer(String dataset, String sql, ObjectNode params) {
    ObjectNode query = Json.object().put("sql", sql).put("dataset", dataset).set("params", params);
    return node.post("/v1/query", query).body().lines().toList().getLast();
  }
}
