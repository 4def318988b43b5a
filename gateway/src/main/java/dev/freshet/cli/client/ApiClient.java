package dev.freshet.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Arrays;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/// One server and project. Every failure is a [FreshetException], and an interrupt is `stopped`.
public final class ApiClient implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final int PARTIAL_INTERVAL_MILLIS = 50;

  private final HttpClient http;
  private final URI address;
  private final String project;
  private final @Nullable String token;

  public ApiClient(URI address, String project, @Nullable String token) {
    this(address, project, token, null);
  }

  /// `trusted` is a PEM file of the certificates to trust in place of the JDK's.
  public ApiClient(URI address, String project, @Nullable String token, @Nullable Path trusted) {
    this.address = address;
    this.project = project;
    this.token = token == null || token.isBlank() ? null : token.strip();
    if (this.token != null && !this.token.matches("\\p{Graph}+")) {
      throw FreshetException.invalid("The token has a character that no token has");
    }
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    if (trusted != null) {
      if (!"https".equals(address.getScheme())) {
        throw FreshetException.invalid("--ca-cert needs a --url that starts with https://");
      }
      builder.sslContext(Trust.of(trusted));
    } else if ("http".equals(address.getScheme())) {
      // Or it would load every cipher and trusted certificate, which is slow. It follows no
      // redirect.
      builder.sslContext(new SSLContext(null, null, null) {}).sslParameters(new SSLParameters());
    }
    http = builder.build();
  }

  /// A JVM that exits with a client open first waits 300 ms for the client's thread.
  @Override
  public void close() {
    http.shutdownNow();
  }

  /// Reads a server's address. With no scheme it is `http`.
  public static URI address(String url) {
    String trimmed = url.replaceFirst("/+$", "");
    try {
      URI address = new URI(trimmed.contains("://") ? trimmed : "http://" + trimmed);
      HttpRequest.newBuilder(address);
      return address;
    } catch (URISyntaxException | IllegalArgumentException _) {
      throw FreshetException.invalid(url + " is not an address such as http://127.0.0.1:9050");
    }
  }

  /// Starts a query. Closing its frames cancels it.
  public Frames query(String sql, @Nullable String dataset, boolean partials) {
    ObjectNode message =
        JSON.createObjectNode()
            .put("type", "query")
            .put("id", "cli")
            .put("sql", sql)
            .put("project", project)
            .put("dataset", dataset)
            .put("partials", partials)
            .put("partialIntervalMs", PARTIAL_INTERVAL_MILLIS);
    return new Frames(this, send(post("/v1/query", message), BodyHandlers.ofInputStream()));
  }

  public void createDatasetIfAbsent(String dataset) {
    ObjectNode body = JSON.createObjectNode();
    body.putObject("datasetReference").put("projectId", project).put("datasetId", dataset);
    try {
      call(post(restPath("datasets"), body));
    } catch (FreshetException failure) {
      if (failure.reason() != Reason.DUPLICATE) {
        throw failure;
      }
    }
  }

  /// A table's resource.
  public JsonNode table(String dataset, String table) {
    return call(request(restPath("datasets/" + segment(dataset) + "/tables/" + segment(table))));
  }

  /// Commits `changes` through the bulk endpoint.
  public void change(String dataset, JsonNode changes) {
    String path = "/v1/projects/" + segment(project) + "/datasets/" + segment(dataset) + "/changes";
    call(post(path, JSON.createObjectNode().set("changes", changes)));
  }

  public String project() {
    return project;
  }

  public String restPath(String resource) {
    return "/bigquery/v2/projects/" + segment(project) + "/" + resource;
  }

  static String segment(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  public HttpRequest.Builder request(String pathAndQuery) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + pathAndQuery));
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  HttpRequest.Builder post(String path, JsonNode body) {
    return request(path)
        .header("Content-Type", "application/json")
        .POST(BodyPublishers.ofString(body.toString()));
  }

  /// Makes a REST call, and gives its answer.
  JsonNode call(HttpRequest.Builder request) {
    HttpResponse<String> response = send(request, BodyHandlers.ofString());
    return parse(response.statusCode(), response.body());
  }

  public <T> HttpResponse<T> send(HttpRequest.Builder request, BodyHandler<T> handler) {
    try {
      return http.send(request.build(), handler);
    } catch (IOException | InterruptedException e) {
      throw broken(e);
    }
  }

  /// A reply or a frame, unless it tells of an error.
  public JsonNode parse(int status, String text) {
    JsonNode json;
    try {
      json = JSON.readTree(text);
    } catch (JsonProcessingException _) {
      throw unexpected(status);
    }
    if (json.path("type").asText().equals("error")) {
      throw failure(json);
    }
    if (json.at("/error/errors/0").isObject()) {
      throw failure(json.at("/error/errors/0"));
    }
    if (status >= 300 || !json.isObject()) {
      throw unexpected(status);
    }
    return json;
  }

  private FreshetException unexpected(int status) {
    return FreshetException.invalid(
        address + " did not answer as a Freshet gateway does (HTTP " + status + ")");
  }

  /// The failure that an object with a `reason` and a `message` describes.
  static FreshetException failure(JsonNode error) {
    Reason reason =
        Arrays.stream(Reason.values())
            .filter(known -> known.wireName().equals(error.path("reason").asText()))
            .findFirst()
            .orElse(Reason.BACKEND_ERROR);
    return new FreshetException(reason, error.path("message").asText());
  }

  FreshetException broken(Exception cause) {
    if (cause instanceof InterruptedException || Thread.interrupted()) {
      return new FreshetException(Reason.STOPPED, "Cancelled");
    }
    if (cause instanceof SSLHandshakeException
        && cause.getCause() instanceof CertificateException refused) {
      return FreshetException.invalid(
          "The certificate of %s is not trusted; see --ca-cert. %s"
              .formatted(address, refused.getMessage()));
    }
    String message =
        cause instanceof ConnectException
            ? "No server answers at " + address + ". Start one with `freshet serve`, or give --url"
            : "The connection to " + address + " was lost: " + cause.getMessage();
    return new FreshetException(Reason.BACKEND_ERROR, message);
  }
}
