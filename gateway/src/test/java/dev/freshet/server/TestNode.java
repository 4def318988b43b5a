package dev.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.freshet.server.json.Json;
import dev.freshet.storage.spill.SpillSpace;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;

/// A real node on a free port, with a blocking client for it.
public final class TestNode implements AutoCloseable {
  public static final String ALLOWED_ORIGIN = "http://app.test:5173";
  public static final int BIG_ROWS = 1_000_000;

  /// Makes `d.big`, whose column `n` counts from 0.
  public static final String CREATE_BIG =
      """
      CREATE TABLE d.big AS SELECT a * 1000 + b AS n
      FROM UNNEST(GENERATE_ARRAY(0, 999)) a, UNNEST(GENERATE_ARRAY(0, 999)) b
      """;

  /// A query that outlasts any test, holds memory, and gives no row.
  public static final String ENDLESS =
      "SELECT x.n FROM d.big x, d.big y WHERE MOD(x.n + y.n, 7) = 8";

  private final Node node;
  private final HttpClient client;

  static {
    // A wait ends as soon as its condition holds, and a busy machine can outlast the default 10 s.
    Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
  }

  /// A whole HTTP response.
  public record Response(int status, MultiMap headers, String body) {
    public JsonNode json() {
      return parse(body);
    }

    public List<JsonNode> lines() {
      return body.lines().map(TestNode::parse).toList();
    }

    /// The status, reason and message of BigQuery's error body.
    public String error() {
      JsonNode error = json().at("/error/errors/0");
      return status + " " + error.path("reason").asText() + ": " + error.path("message").asText();
    }
  }

  /// Starts a node on `store`, with an empty dataset `d`.
  public TestNode(Vertx vertx, Path store) {
    this(vertx, options(store, 0));
  }

  public TestNode(Vertx vertx, NodeOptions options) {
    node = Node.start(options).await();
    client = vertx.createHttpClient();
    run("CREATE SCHEMA IF NOT EXISTS d");
  }

  public static NodeOptions options(Path store, int port) {
    return new NodeOptions(
        new StoreOptions.Directory(store),
        "127.0.0.1",
        port,
        2,
        512 << 20,
        SpillSpace.defaultFolder(),
        List.of(ALLOWED_ORIGIN),
        null,
        false);
  }

  public static JsonNode parse(String json) {
    return Json.parse(json.getBytes(UTF_8));
  }

  public int port() {
    return node.address().getPort();
  }

  public void run(String sql) {
    node.runScript(sql).await();
  }

  public Future<HttpClientRequest> open(HttpMethod method, String uri) {
    return client.request(method, port(), "127.0.0.1", uri);
  }

  public Response send(HttpMethod method, String uri, Map<String, String> headers, byte[] body) {
    return open(method, uri)
        .compose(
            request -> {
              request.headers().addAll(headers);
              return (body.length == 0 ? request.send() : request.send(Buffer.buffer(body)))
                  .compose(
                      reply ->
                          reply
                              .body()
                              .map(b -> new Response(reply.statusCode(), reply.headers(), "" + b)));
            })
        .await();
  }

  public Response get(String uri) {
    return get(uri, Map.of());
  }

  public Response get(String uri, Map<String, String> headers) {
    return send(HttpMethod.GET, uri, headers, new byte[0]);
  }

  public Response post(String uri, Object body) {
    return send(HttpMethod.POST, uri, Map.of(), body.toString().getBytes(UTF_8));
  }

  /// The frames of a query over HTTP.
  public List<JsonNode> frames(String sql) {
    return post("/v1/query", Json.object().put("sql", sql).put("partials", false)).lines();
  }

  /// A query's rows as JSON, or its error's reason and message.
  public String answer(String sql) {
    return answer(frames(sql));
  }

  public static String answer(List<JsonNode> frames) {
    JsonNode last = frames.getLast();
    if (!last.path("type").asText().equals("done")) {
      return last.path("reason").asText() + ": " + last.path("message").asText();
    }
    ArrayNode rows = Json.array();
    frames.stream()
        .filter(frame -> frame.path("type").asText().equals("rows"))
        .forEach(frame -> frame.path("rows").forEach(rows::add));
    return rows.toString();
  }

  public long metric(String name) {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(name.length())))
        .findAny()
        .orElseThrow();
  }

  public void awaitBusy() {
    await().until(() -> metric("freshet_memory_charged_bytes") > 0);
  }

  public void awaitIdle() {
    await()
        .untilAsserted(
            () -> {
              assertThat(metric("freshet_queries_running")).isZero();
              assertThat(metric("freshet_memory_charged_bytes")).isZero();
            });
  }

  /// Begins to stop as SIGTERM would have it.
  public Future<Void> close(Duration grace) {
    return node.close(grace);
  }

  @Override
  public void close() {
    client.close().await();
    node.close().await();
  }
}
