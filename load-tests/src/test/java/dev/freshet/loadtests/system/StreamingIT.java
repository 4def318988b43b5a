package dev.freshet.loadtests.system;

import static dev.freshet.loadtests.system.Expect.CHARGED_BYTES;
import static dev.freshet.loadtests.system.Expect.ROWS_SCANNED;
import static dev.freshet.loadtests.system.Expect.RUNNING_QUERIES;
import static dev.freshet.loadtests.system.Expect.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.client.Stream;
import dev.freshet.loadtests.oracle.Answers;
import dev.freshet.loadtests.process.Footprint;
import dev.freshet.loadtests.process.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Partials, back-pressure and cancelling, over a WebSocket and on the real flights.
class StreamingIT {
  private static final String EVERYTHING = "SELECT * FROM air.flights";

  @TempDir static Path spills;

  private static Server server;
  private static Client client;

  @BeforeAll
  static void start(@TempDir Path store) throws Exception {
    server = Server.serve(store, List.of("--threads", "2", "--spill-dir", spills.toString()));
    client = server.client();
    Flights.load(client);
  }

  @AfterEach
  void nothingIsLeftRunningOrCharged() {
    Expect.idle(client);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aPartialComesBeforeHalfTheDataAndThenDuckDbsAnswer() throws Exception {
    String sql =
        """
        SELECT origin, COUNT(*), SUM(delay), AVG(distance), MIN(destination), MAX(date)
        FROM air.flights
        GROUP BY origin
        """;
    try (Stream stream = client.stream()) {
      stream.send(Client.message(sql).put("partialIntervalMs", 0));
      List<JsonNode> frames = stream.readThrough("done");

      assertThat(Answers.differenceInAnyOrder(Result.of(frames).rows(), Flights.answer(sql)))
          .isEmpty();
      List<JsonNode> partials =
          frames.stream().filter(frame -> frame.get("type").asText().equals("partial")).toList();
      assertThat(partials).isNotEmpty();
      JsonNode first = partials.getFirst();
      assertThat(first.get("progress").asDouble()).isPositive().isLessThan(0.5);
      assertThat(first.get("rows").valueStream().mapToLong(row -> row.get(1).asLong()).sum())
          .isPositive()
          .isLessThan(Flights.ROWS / 2);
    }
  }

  @Test
  void aClientWithNoCreditStopsTheScanUntilItGrantsMore() throws Exception {
    long before = client.metric(ROWS_SCANNED);
    try (Stream stream = client.stream()) {
      stream.send(Client.message(EVERYTHING).put("credit", 1));
      stream.readThrough("rows");
      long stalled = rowsScannedOnceStill();
      assertThat(stalled - before).isLessThan(Flights.ROWS / 4);
      assertThat(client.metric(RUNNING_QUERIES)).isEqualTo(1);

      stream.credit(1000);
      while (client.metric(ROWS_SCANNED) == stalled) {
        assertThat(stream.readThrough("rows").getLast().get("type").asText()).isEqualTo("rows");
      }
      stream.cancel();
      assertStopped(stream);
    }
  }

  @Test
  void aClientThatStopsReadingStopsTheScan() throws Exception {
    long before = client.metric(ROWS_SCANNED);
    try (Stream stream = client.stream()) {
      stream.send(Client.message(EVERYTHING));
      stream.readThrough("rows");

      assertThat(rowsScannedOnceStill() - before).isLessThan(Flights.ROWS / 2);
      assertThat(client.metric(RUNNING_QUERIES)).isEqualTo(1);
    }
  }

  @Test
  void cancelReturnsChargedMemoryToZero() throws Exception {
    try (Stream stream = client.stream()) {
      stream.send(Client.message(Flights.ENDLESS));
      eventually().until(() -> client.metric(CHARGED_BYTES) > 0);

      stream.cancel();

      assertStopped(stream);
      Expect.idle(client);
    }
  }

  @Test
  void aClosedSocketReturnsChargedMemoryToZero() throws Exception {
    try (Stream stream = client.stream()) {
      stream.send(Client.message(Flights.ENDLESS));
      eventually().until(() -> client.metric(CHARGED_BYTES) > 0);
    }
    Expect.idle(client);
  }

  @Test
  void cancelFreesTheFilesOfASpill() throws Exception {
    try (Stream stream = client.stream();
        Footprint process = new Footprint(server.process().pid())) {
      stream.send(spillingSort().put("credit", 0));
      eventually().until(() -> process.openFilesIn(spills) > 0);

      stream.cancel();

      assertStopped(stream);
      eventually().until(() -> process.openFilesIn(spills) == 0);
    }
  }

  @Test
  void aSpillFolderThatFailsIsNamedAndWorksAgainOnceMended() throws Exception {
    Files.delete(spills);
    try (Stream stream = client.stream()) {
      stream.send(spillingSort());
      JsonNode error = stream.readThrough("error").getLast();
      Files.createDirectory(spills);

      assertThat(error.path("reason").asText()).isEqualTo("resourcesExceeded");
      assertThat(error.path("message").asText()).contains(spills.toString(), "--spill-dir");
      stream.send(spillingSort());
      assertThat(stream.readThrough("rows").getLast().path("rows")).isNotEmpty();
    }
  }

  private static ObjectNode spillingSort() {
    return Client.message(EVERYTHING + " ORDER BY delay")
        .set("settings", Client.settings().put("memoryBytes", 16 << 20));
  }

  private static void assertStopped(Stream stream) throws Exception {
    assertThat(stream.readThrough("error").getLast().path("reason").asText()).isEqualTo("stopped");
  }

  private static long rowsScannedOnceStill() {
    AtomicLong last = new AtomicLong(-1);
    eventually()
        .during(Duration.ofSeconds(2))
        .until(() -> client.metric(ROWS_SCANNED), now -> last.getAndSet(now) == now);
    return last.get();
  }
}
