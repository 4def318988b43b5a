package dev.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.server.TestNode.Response;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketConnectOptions;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest extends WithNode {

  @Test
  void isNotReadyUntilItIsSetUp(@TempDir Path empty) throws Exception {
    Promise<Void> setUp = Promise.promise();
    Node starting = Node.start(TestNode.options(empty, 0), setUp.future()).await();
    try (HttpClient client = HttpClient.newHttpClient()) {
      HttpRequest ready = HttpRequest.newBuilder(starting.address().resolve("/readyz")).build();
      assertThat(client.send(ready, BodyHandlers.discarding()).statusCode()).isEqualTo(503);
      setUp.complete();
      assertThat(client.send(ready, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
    } finally {
      starting.close().await();
    }
  }

  @Test
  void listsFunctionsButNoOperators() {
    assertThat(node.get("/v1/functions").json().path("functions").findValuesAsText("name"))
        .contains("ABS", "COUNTIF", "TIMESTAMP_TRUNC")
        .allMatch(name -> name.matches("[A-Z0-9_.]+"));
  }

  @Test
  void reportsOnItself() {
    assertThat(node.get("/healthz").status()).isEqualTo(200);
    assertThat(node.get("/readyz").status()).isEqualTo(200);
    assertThat(node.get("/v1/cluster").json().path("nodes").findValuesAsText("role"))
        .containsExactly("all");
    node.run("CREATE TABLE d.three AS SELECT * FROM UNNEST([1, 2, 3]) n");
    long splits = node.metric("freshet_splits_scanned_total");
    long rows = node.metric("freshet_rows_scanned_total");
    assertThat(node.answer("SELECT SUM(n * n) FROM d.three")).isEqualTo("[[\"14\"]]");
    assertThat(node.metric("freshet_splits_scanned_total")).isEqualTo(splits + 1);
    assertThat(node.metric("freshet_rows_scanned_total")).isEqualTo(rows + 3);
  }

  @Test
  void countsJobsByOutcomeAndResponsesByStatus() {
    String failed = "freshet_job_duration_seconds_count{kind=\"query\",outcome=\"invalidQuery\"}";
    String missing = "freshet_http_responses_total{status=\"404\"}";
    node.answer("SELECT nothing");
    node.get("/nothing");
    long jobs = node.metric(failed);
    long responses = node.metric(missing);
    long bytes = node.metric("freshet_job_processed_bytes_total");
    node.answer("SELECT nothing");
    node.get("/nothing");
    node.run("CREATE TABLE d.two AS SELECT * FROM UNNEST([1, 2]) n");
    node.answer("SELECT n FROM d.two");
    assertThat(node.metric(failed)).isEqualTo(jobs + 1);
    assertThat(node.metric(missing)).isEqualTo(responses + 1);
    assertThat(node.metric("freshet_job_processed_bytes_total")).isEqualTo(bytes + 16);
    assertThat(node.metric("freshet_cluster_members")).isOne();
    assertThat(node.get("/metrics").body())
        .contains("jvm_memory_used_bytes{", "jvm_gc_seconds_total{", "jvm_threads_live_threads ")
        .contains("process_files_open_files ", "process_cpu_usage ", "process_uptime_seconds ");
  }

  @Test
  void aPortInUseGetsAPlainMessage(@TempDir Path other) {
    assertThatThrownBy(() -> Node.start(TestNode.options(other, node.port())).await())
        .isInstanceOf(FreshetException.class)
        .hasMessageStartingWith("Cannot listen on 127.0.0.1:" + node.port() + ": ");
  }

  @Test
  void declinesAnUpgradeToHttp2() {
    Map<String, String> upgrade =
        Map.of("Connection", "Upgrade, HTTP2-Settings", "Upgrade", "h2c", "HTTP2-Settings", "");
    assertThat(node.get("/healthz", upgrade).status()).isEqualTo(200);
  }

  @Test
  void servesAssetsUnderAStrictPolicyAndNothingElseFromTheClassPath() {
    Response asset = node.get("/assets/probe.js");
    assertThat(asset.body()).contains("probe");
    assertThat(asset.headers().get("Content-Type")).contains("javascript");
    assertThat(asset.headers().get("Content-Security-Policy")).startsWith("default-src 'self';");
    assertThat(asset.headers().get("X-Content-Type-Options")).isEqualTo("nosniff");
    for (String path :
        List.of("../../dev/freshet/cli/demo.sql", "..%2F..%2Fdev/freshet/cli/demo.sql")) {
      assertThat(node.get("/assets/" + path).status()).isEqualTo(404);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/%zz", "/bigquery/v2/projects/p/queries/j?maxResults=%zz", "/v1/stream"})
  void aMalformedRequestIsInvalid(String uri) {
    assertThat(node.get(uri).error()).startsWith("400 invalid: ");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, 200",
    "127.0.0.1, 200",
    "[::1]:9050, 200",
    "rebound.test:9050, 403",
    "127.0.0.1.rebound.test, 403",
  })
  void servesOnlyLoopbackNames(String host, int status) {
    assertThat(node.get("/v1/cluster", Map.of("Host", host)).status()).isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://other.test", "null", "http://127.0.0.1:1", "http://app.test"})
  void refusesOtherOrigins(String origin, Vertx vertx) {
    byte[] create = "{\"sql\":\"CREATE SCHEMA planted\"}".getBytes(UTF_8);
    Response reply = node.send(HttpMethod.POST, "/v1/query", Map.of("Origin", origin), create);
    assertThat(reply.error()).startsWith("403 accessDenied").contains(origin, "--allow-origin");
    assertThat(node.answer("DROP SCHEMA planted")).startsWith("notFound");
    assertThatThrownBy(() -> opensSocket(vertx, origin))
        .isInstanceOfSatisfying(
            UpgradeRejectedException.class, e -> assertThat(e.getStatus()).isEqualTo(403));
  }

  @Test
  void admitsItsOwnOriginAndAllowedOnesWithCors(Vertx vertx) {
    String own = "http://127.0.0.1:" + node.port();
    assertThat(node.get("/v1/cluster", Map.of("Origin", own)).status()).isEqualTo(200);
    assertThat(opensSocket(vertx, own)).isTrue();
    assertThat(opensSocket(vertx, TestNode.ALLOWED_ORIGIN)).isTrue();

    Map<String, String> asking =
        Map.of("Origin", TestNode.ALLOWED_ORIGIN, "Access-Control-Request-Headers", "content-type");
    Response preflight = node.send(HttpMethod.OPTIONS, "/v1/query", asking, new byte[0]);
    assertThat(preflight.status()).isEqualTo(204);
    assertThat(preflight.headers().get("Access-Control-Allow-Headers")).isEqualTo("content-type");
    assertThat(node.get("/v1/cluster", asking).headers().get("Access-Control-Allow-Origin"))
        .isEqualTo(TestNode.ALLOWED_ORIGIN);
  }

  private static boolean opensSocket(Vertx vertx, String origin) {
    var options =
        new WebSocketConnectOptions()
            .setHost("127.0.0.1")
            .setPort(node.port())
            .setURI("/v1/stream")
            .putHeader("Origin", origin);
    // Vert.x closes a client that the garbage collector finds unreachable, even in mid-handshake.
    WebSocketClient client = vertx.createWebSocketClient();
    try {
      return !client.connect(options).await().isClosed();
    } finally {
      client.close().await();
    }
  }
}
