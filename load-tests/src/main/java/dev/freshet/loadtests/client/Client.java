package dev.freshet.loadtests.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/// One server's HTTP routes.
public final class Client implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();

  /// Turns a hang into a failure. It is no measure of speed.
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private final URI address;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Client(URI address) {
    this.address = address;
  }

  /// A `query` message, to which callers may add options.
  public static ObjectNode message(String sql) {
    return JSON.createObjectNode().put("type", "query").put("id", "q").put("sql", sql);
  }

  /// An empty `settings` object for a message.
  public static ObjectNode settings() {
    return JSON.createObjectNode();
  }

  public URI address() {
    return address;
  }

  /// Runs SQL over `POST /v1/query`.
  ///
  /// @throws QueryFailure if the server answers with an error
  public Result query(String sql) throws IOException, InterruptedException {
    return query(message(sql));
  }

  public Result query(ObjectNode message) throws IOException, InterruptedException {
    return Result.of(frames(message));
  }

  public List<JsonNode> frames(ObjectNode message) throws IOException, InterruptedException {
    String body =
        send(
            request("/v1/query")
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(message.toString())));
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(body).readAll();
  }

  /// Opens a socket to `/v1/stream`.
  public Stream stream() throws IOException, InterruptedException {
    URI socket = URI.create("ws://" + address.getAuthority() + "/v1/stream");
    return Stream.open(http.newWebSocketBuilder(), socket);
  }

  /// Posts JSON to a route, which must answer with 200. `headers` are names and values in turn.
  public JsonNode post(String path, byte[] json, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder builder = request(path).POST(BodyPublishers.ofByteArray(json));
    HttpRequest request = (headers.length == 0 ? builder : builder.headers(headers)).build();
    HttpResponse<String> response = await(http.sendAsync(request, BodyHandlers.ofString()));
    if (response.statusCode() != 200) {
      throw new IOException(path + " answered " + response.body());
    }
    return JSON.readTree(response.body());
  }

  /// The value of a series on `/metrics` that counts something.
  public long metric(String name) throws IOException, InterruptedException {
    return (long) gauge(name);
  }

  public double gauge(String name) throws IOException, InterruptedException {
    return send(request("/metrics"))
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> Double.parseDouble(line.substring(name.length())))
        .findFirst()
        .orElseThrow(() -> new IOException("/metrics has no " + name));
  }

  public int nodeCount() throws IOException, InterruptedException {
    return JSON.readTree(send(request("/v1/cluster"))).required("nodes").size();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(address.resolve(path));
  }

  // A request's own timeout ends with the headers, and a query can hang after them.
  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    return await(http.sendAsync(request.build(), BodyHandlers.ofString())).body();
  }

  static <T> T await(Future<T> future) throws IOException, InterruptedException {
    try {
      return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      future.cancel(true);
      throw new IOException("The server did not answer: " + e, e);
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
