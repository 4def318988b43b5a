package dev.freshet.golden;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.window.WindowFunction;
import dev.freshet.sql.relation.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs each golden file, in a dataset named after it, on one node and on several; with each way of
/// planning and with spilling forced; and with one thread and one credit, where a deadlock would
/// show.
///
/// The files in `once`, whose answers cannot depend on any of that, run in the first mode alone.
///
/// [GoldenCase] has the format. `-Dgolden=joins` runs only the files whose names contain that text,
/// and `-Dmodes=1,7` only those modes.
@ParameterizedClass(name = "{0}")
@MethodSource("modes")
record GoldenSqlTest(Mode mode) {
  private static final Path FOLDER = Path.of("src/test/resources/golden");
  private static final List<Mode> MODES =
      List.of(
          new Mode(1, 2, "{}"),
          new Mode(3, 2, "{}"),
          new Mode(3, 2, "{'joins': 'shuffle'}"),
          new Mode(1, 1, "{'exchangeCredit': 1, 'joins': 'shuffle'}"),
          new Mode(1, 2, "{'alwaysSpill': true}"),
          new Mode(3, 1, "{'exchangeCredit': 1, 'fanIn': 2}"),
          new Mode(3, 1, "{'exchangeCredit': 1, 'alwaysSpill': true, 'joins': 'shuffle'}"),
          new Mode(2, 2, "{'alwaysSpill': true, 'joins': 'broadcast'}"));

  private static Deployment deployment;

  record Mode(int nodes, int threads, String settings) {}

  static List<Mode> modes() {
    String wanted = System.getProperty("modes");
    return wanted == null
        ? MODES
        : Stream.of(wanted.split(",")).map(n -> MODES.get(Integer.parseInt(n) - 1)).toList();
  }

  @BeforeParameterizedClassInvocation
  static void start(Mode mode, @TempDir Path store) throws IOException {
    deployment = new Deployment(store, mode.nodes, mode.threads, mode.settings.replace('\'', '"'));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    deployment.close();
  }

  @TestFactory
  List<DynamicTest> givesTheExpectedAnswers() throws IOException {
    PathMatcher wanted =
        FOLDER.getFileSystem().getPathMatcher("glob:*" + System.getProperty("golden", "") + "*");
    try (Stream<Path> files = Files.walk(FOLDER, mode.equals(modes().getFirst()) ? 2 : 1)) {
      return files
          .filter(file -> Files.isRegularFile(file) && wanted.matches(file.getFileName()))
          .sorted()
          .map(file -> dynamicTest(file.getFileName().toString(), () -> run(file)))
          .toList();
    }
  }

  private void run(Path file) throws Exception {
    String dataset = file.getFileName().toString().replace(".test", "");
    send("CREATE SCHEMA `" + dataset + "`");
    assertAll(
        GoldenCase.readAll(file).stream()
            .map(
                expected ->
                    () ->
                        check(
                            "%s:%d in %s".formatted(file.getFileName(), expected.line, mode),
                            expected,
                            deployment.send(dataset, expected.sql, expected.params))));
  }

  @Test
  void theManualsExamplesOfAggregatesAndWindowsHold() throws Exception {
    for (Chapter.Entry entry :
        Lists.concat(AggregateFunctions.chapter().entries(), WindowFunction.chapter().entries())) {
      Reply example = send("SELECT " + entry.example());
      Reply result = send("SELECT " + entry.result());
      assertThat(example.rows()).as(entry.usage()).hasSize(1).isEqualTo(result.rows());
      assertThat(example.types()).as(entry.usage()).isEqualTo(result.types());
    }
  }

  @Test
  void spillsOnlyWhenForced() throws Exception {
    Reply sorted = send("SELECT x FROM UNNEST(GENERATE_ARRAY(1, 9)) x ORDER BY -x");

    assertThat(sorted.last().at("/stats/spillBytes").asLong() > 0)
        .isEqualTo(mode.settings.contains("alwaysSpill"));
  }

  private static Reply send(String sql) throws Exception {
    return deployment.send("unused", sql, JsonNodeFactory.instance.objectNode());
  }

  private static void check(String place, GoldenCase expected, Reply reply) {
    JsonNode last = reply.last();
    assertThat(last.path("type").asText())
        .as("%s ended in %s", place, last.has("stats") ? reply.rows() : last)
        .isEqualTo(expected.error == null ? "done" : "error");
    if (expected.error != null) {
      checkError(place, expected, last);
    }
    if (expected.types != null) {
      assertThat(reply.types()).as(place).isEqualTo(expected.types);
      assertThat(comparable(reply.rows(), expected))
          .as(place)
          .isEqualTo(comparable(expected.rows, expected));
    }
    if (expected.columns != null) {
      assertThat(reply.columns()).as(place).isEqualTo(expected.columns);
    }
    expected.stats.forEach(
        (name, value) ->
            assertThat(last.path("stats").path(name).asLong(-1))
                .as("%s %s", place, name)
                .isEqualTo(value));
  }

  private static void checkError(String place, GoldenCase expected, JsonNode error) {
    String message = error.get("message").asText();
    assertThat(message)
        .as(place)
        .containsPattern(Pattern.quote(expected.error).replace("...", "\\E(?s:.*)\\Q"));
    assertThat(error.get("reason").asText()).as("%s %s", place, message).isEqualTo(expected.reason);
    if (expected.error.contains("at [")) {
      assertThat(message)
          .as(place)
          .endsWith("at [%s:%s]".formatted(error.get("line"), error.get("column")));
    }
  }

  private static List<String> comparable(List<String> rows, GoldenCase expected) {
    return expected.unordered ? rows.stream().sorted().toList() : rows;
  }
}
