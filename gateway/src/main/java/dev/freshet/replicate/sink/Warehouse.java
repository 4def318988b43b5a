package dev.freshet.replicate.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.client.Frames;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// One dataset, over the public APIs.
public final class Warehouse {
  /// Longer than the server may hold a sender back for a statement.
  private static final Duration TIMEOUT = Duration.ofMinutes(6);

  private final ApiClient client;
  private final String dataset;

  public Warehouse(ApiClient client, String dataset) {
    this.client = client;
    this.dataset = dataset;
  }

  public String dataset() {
    return dataset;
  }

  public void createDatasetIfAbsent() {
    client.createDatasetIfAbsent(dataset);
  }

  /// Runs SQL with this as the default dataset, and gives the rows.
  public List<JsonNode> query(String sql) {
    List<JsonNode> rows = new ArrayList<>();
    try (Frames frames = client.query(sql, dataset, false)) {
      for (JsonNode frame = frames.next();
          !frame.path("type").asText().equals("done");
          frame = frames.next()) {
        frame.path("rows").forEach(rows::add);
      }
    }
    return rows;
  }

  public Optional<TargetTable> table(String name) {
    return find(tablesPath() + "/" + segment(name)).map(json -> TargetTable.of(name, json));
  }

  public TargetTable existingTable(String name) {
    return table(name)
        .orElseThrow(() -> new FreshetException(Reason.NOT_FOUND, "Not found: Table " + name));
  }

  /// When each table was created, which tells it from one that takes its name.
  public Map<String, Long> creationTimes() {
    Map<String, Long> times = new HashMap<>();
    String token = "";
    do {
      String page = token.isEmpty() ? "" : "&pageToken=" + segment(token);
      JsonNode list = call("GET", tablesPath() + "?maxResults=1000" + page, new byte[0]);
      for (JsonNode table : list.path("tables")) {
        times.put(
            table.at("/tableReference/tableId").asText(), table.path("creationTime").asLong());
      }
      token = list.path("nextPageToken").asText();
    } while (!token.isEmpty());
    return times;
  }

  JsonNode claim(String position) {
    return call("POST", positionPath(position) + "/claim", new byte[0]);
  }

  Optional<JsonNode> position(String name) {
    return find(positionPath(name));
  }

  JsonNode positions() {
    return call("GET", changesPath() + "/positions", new byte[0]).path("positions");
  }

  void removePosition(String name) {
    call("DELETE", positionPath(name), new byte[0]);
  }

  /// Sends a request to the bulk endpoint, and gives its `rowErrors`: none if it was committed.
  JsonNode send(byte[] body) {
    return call("POST", changesPath(), body).path("rowErrors");
  }

  private Optional<JsonNode> find(String path) {
    try {
      return Optional.of(call("GET", path, new byte[0]));
    } catch (FreshetException failure) {
      if (failure.reason() != Reason.NOT_FOUND) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private JsonNode call(String method, String path, byte[] body) {
    HttpResponse<String> reply =
        client.send(
            client
                .request(path)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofByteArray(body)),
            BodyHandlers.ofString());
    int status = reply.statusCode();
    if (status == 204) {
      return Json.object();
    }
    if (status >= 502 && status <= 504) {
      throw new FreshetException(Reason.BACKEND_ERROR, "Freshet answered with HTTP " + status);
    }
    if (status == 400 && reply.body().contains("\"rowErrors\":")) {
      return Json.read(reply.body(), JsonNode.class);
    }
    return client.parse(status, reply.body());
  }

  private String tablesPath() {
    return client.restPath("datasets/" + segment(dataset) + "/tables");
  }

  private String changesPath() {
    return "/v1/projects/%s/datasets/%s/changes"
        .formatted(segment(client.project()), segment(dataset));
  }

  private String positionPath(String name) {
    return changesPath() + "/positions/" + name;
  }

  private static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
