package dev.freshet.server.api.stream;

import static dev.freshet.server.api.stream.SocketClient.message;
import static dev.freshet.server.api.stream.SocketClient.query;
import static dev.freshet.server.api.stream.SocketClient.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Demand and cancellation reach from the client to the scan.
class FlowControlTest extends WithNode {
  /// Far more bytes than any socket's buffers hold.
  private static final String WIDE = "SELECT n, REPEAT('x', 400) FROM d.big";

  private SocketClient client;

  @BeforeAll
  static void createBigTable() {
    node.run(TestNode.CREATE_BIG);
  }

  @BeforeEach
  void connect(Vertx vertx) {
    client = new SocketClient(vertx, node);
  }

  @AfterEach
  void everyQueryHasFreedItsMemory() {
    client.close();
    node.awaitIdle();
  }

  @Test
  void partialsLeadToTheExactAnswer() throws InterruptedException {
    client.send(
        query("q", "SELECT COUNT(*) FROM d.big WHERE CAST(n AS STRING) LIKE '%0'")
            .put("partials", true)
            .put("partialIntervalMs", 0));
    List<JsonNode> frames = client.rest();
    List<JsonNode> partials = frames.stream().filter(f -> type(f).equals("partial")).toList();
    assertThat(partials).map(f -> f.at("/rows/0/0").asLong()).isNotEmpty().isSorted();
    assertThat(partials.getFirst().path("progress").asDouble()).isLessThan(1);
    assertThat(TestNode.answer(frames)).isEqualTo("[[\"100000\"]]");
    assertThat(frames.getLast().at("/stats/rowsScanned").asLong()).isEqualTo(TestNode.BIG_ROWS);
  }

  @Test
  void eachRowsFrameCostsACreditAndDoneCostsNone() throws InterruptedException {
    // Each of these rows fills a frame.
    client.send(
        query("q", "SELECT REPEAT('x', 100000), n FROM UNNEST([1, 2, 3]) n").put("credit", 2));
    assertThat(List.of(client.next(), client.next(), client.next()))
        .map(SocketClient::type)
        .containsExactly("schema", "rows", "rows");
    assertThat(client.answer(query("other", "SELECT 1"))).isEqualTo("[[\"1\"]]");
    client.send(message("credit", "q").put("frames", 1));
    assertThat(client.rest()).map(SocketClient::type).containsExactly("rows", "done");
  }

  @Test
  void aStalledSocketStopsTheScanAndLosesNoRow() throws InterruptedException {
    long before = rowsScanned();
    client.socket.pause();
    client.send(query("q", "SELECT n, REPEAT('x', 40) FROM d.big"));
    assertThat(whereTheScanStops(before)).isLessThan(TestNode.BIG_ROWS);
    client.socket.resume();

    var seen = new BitSet();
    int rows = 0;
    for (JsonNode frame = client.next(); !type(frame).equals("done"); frame = client.next()) {
      frame.path("rows").forEach(row -> seen.set(row.get(0).asInt()));
      rows += frame.path("rows").size();
    }
    assertThat(rows).isEqualTo(seen.nextClearBit(0)).isEqualTo(TestNode.BIG_ROWS);
  }

  @Test
  void aStalledHttpClientStopsTheScanAndADroppedOneEndsIt() {
    long before = rowsScanned();
    HttpClientResponse response =
        node.open(HttpMethod.POST, "/v1/query")
            .compose(request -> request.send(query("q", WIDE).toString()))
            .map(reply -> reply.pause().exceptionHandler(_ -> {}))
            .await();
    assertThat(whereTheScanStops(before)).isLessThan(TestNode.BIG_ROWS);
    assertThat(node.metric("freshet_queries_running")).isOne();
    response.request().connection().close();
  }

  @Test
  void cancelEndsInStoppedWithoutCredit() throws InterruptedException {
    long before = rowsScanned();
    client.send(query("q", WIDE).put("credit", 0));
    assertThat(whereTheScanStops(before)).isLessThan(TestNode.BIG_ROWS);
    client.send(message("cancel", "q"));
    List<JsonNode> frames = client.rest();
    assertThat(frames).map(SocketClient::type).containsExactly("schema", "error");
    assertThat(TestNode.answer(frames)).startsWith("stopped");
    node.awaitIdle();
  }

  @Test
  void aClosedSocketStopsItsQueries() {
    client.send(query("read", TestNode.ENDLESS));
    client.send(query("write", "CREATE TABLE d.never AS " + TestNode.ENDLESS));
    await().until(() -> node.metric("freshet_queries_running") == 2);
    node.awaitBusy();
    client.socket.close();
    node.awaitIdle();
    assertThat(node.answer("SELECT * FROM d.never")).startsWith("notFound");
  }

  @Test
  void aWriteIsReportedStoppedOnlyIfItDidNotCommit() throws InterruptedException {
    node.run("CREATE TABLE d.raced (n INT64)");
    List<List<String>> acknowledged = new ArrayList<>();
    for (int n = 0; n < 30; n++) {
      client.send(query("q", "INSERT d.raced VALUES (" + n + ")"));
      Thread.sleep(n / 2); // So that the cancel meets the write at different points.
      String answer = client.answer(message("cancel", "q"));
      if (answer.equals("[]")) {
        acknowledged.add(List.of("\"" + n + "\""));
      } else {
        assertThat(answer).startsWith("stopped");
      }
    }
    assertThat(node.answer("SELECT n FROM d.raced ORDER BY n"))
        .isEqualTo(acknowledged.toString().replace(" ", ""));
  }

  private static long rowsScanned() {
    return node.metric("freshet_rows_scanned_total");
  }

  /// How many rows the scan has read once it has begun and then stood still.
  private static long whereTheScanStops(long before) {
    var last = new AtomicLong(before);
    await()
        .atMost(Duration.ofSeconds(30))
        .during(Duration.ofMillis(700))
        .until(
            () -> {
              long now = rowsScanned();
              return last.getAndSet(now) == now && now > before;
            });
    return last.get() - before;
  }
}
