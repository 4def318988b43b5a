package dev.freshet.server.api.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.LocationOptions;
import dev.freshet.server.Mutator;
import dev.freshet.server.TestNode;
import dev.freshet.server.TestNode.Response;
import dev.freshet.server.json.Json;
import dev.freshet.storage.location.Address;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Damaged requests give clean errors, and no name leads out of the store or the allowed folder.
@ExtendWith(VertxExtension.class)
class BadRequestsTest {
  private static final String PROJECTS = "/bigquery/v2/projects/";
  private static final String API = PROJECTS + "local/";

  @TempDir static Path root;
  private static Path allowed;
  private static TestNode node;
  private static List<Request> requests;
  private static int names;

  /// A valid request. A GET's parameters stand in for its body. `NEW` is a name not yet used, and
  /// `~` the allowed folder.
  private record Request(HttpMethod method, String path, JsonNode body) {
    static Request parse(String text) {
      String[] parts = text.replace("~", "file://" + allowed).split("\\s", 3);
      String path = parts[1].startsWith("/") ? parts[1] : API + parts[1];
      return new Request(HttpMethod.valueOf(parts[0]), path, TestNode.parse(parts[2]));
    }
  }

  @BeforeAll
  static void start(Vertx vertx) throws IOException {
    allowed = Files.createDirectories(root.resolve("a/b/files"));
    Files.writeString(allowed.resolve("rows.csv"), "id,day\n1,2025-01-02\n2,-\n");
    var locations = new LocationOptions(List.of(Address.of(allowed)), null, null, null);
    node = new TestNode(vertx, TestNode.options(root.resolve("a/b/store"), 0).allowing(locations));
    node.run(
        """
        CREATE SCHEMA spare;
        CREATE TABLE d.spare (id INT64);
        CREATE TABLE d.t (
          id INT64, `at` TIMESTAMP, p NUMERIC, b BYTES, j JSON, r ARRAY<STRUCT<s STRING, d DATE>>,
          PRIMARY KEY (id) NOT ENFORCED)
        """);
    Response claim = node.post("/v1/projects/local/datasets/d/changes/positions/p/claim", "{}");
    String text =
        Files.readString(Path.of("src/test/resources/rest-requests.txt"))
            .replace("EPOCH", claim.json().path("epoch").asText());
    requests = Stream.of(text.split("\n\n")).map(Request::parse).toList();
    for (Request valid : requests) {
      assertThat(send(valid.method, valid.path, Json.bytes(valid.body)))
          .as(valid.toString())
          .startsWith("200")
          .doesNotContain("\"reason\"");
    }
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void damagedRequestsGiveCleanErrors() throws Exception {
    var mutator = new Mutator();
    for (int i = 0; i < 300 * Mutator.SCALE; i++) {
      Request valid = mutator.any(requests);
      boolean inPath = mutator.below(10) == 0;
      List<String> steps = new ArrayList<>(List.of(valid.path.split("/")));
      if (inPath) {
        int step = 3 + mutator.below(steps.size() - 3);
        steps.set(step, encode(mutator.text(steps.get(step))));
      }
      String path = String.join("/", steps);
      byte[] body = inPath ? Json.bytes(valid.body) : mutator.json(valid.body);
      mutator.check(path + " " + new String(body, UTF_8), () -> send(valid.method, path, body));
    }
    // What was accepted must be readable.
    for (String view :
        List.of(
            "TABLES", "COLUMNS", "TABLE_OPTIONS", "PARTITIONS", "ROUTINES", "SCHEMATA", "JOBS")) {
      mutator.check(
          view,
          () ->
              node.answer(
                  "SELECT COUNT(TO_JSON(v)) FROM `region-us`.INFORMATION_SCHEMA." + view + " v"));
    }
    mutator.assertClean();
    node.awaitIdle();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../../../out", "x/../../../../out", "..\\..\\out", "/out", "out\0"})
  void noNameOrUriLeadsOut(String name) throws IOException {
    String json = Json.array().add(name).toString().replaceAll("^\\[\"|\"]$", "");
    for (Request valid : requests) {
      String body = valid.body.toString();
      for (String part : List.of("NEW", "local", "rows.csv")) {
        if (body.contains(part)) {
          assertThat(send(valid.method, valid.path, body.replace(part, json).getBytes(UTF_8)))
              .doesNotContain("internalError");
        }
      }
    }
    String step = encode(name);
    for (String path :
        List.of(
            PROJECTS + step + "/datasets/d",
            API + "datasets/" + step,
            API + "datasets/d/tables/" + step,
            API + "datasets/_results/tables/" + step + "/data",
            API + "datasets/d/routines/" + step,
            API + "jobs/" + step,
            API + "queries/" + step,
            "/v1/projects/local/datasets/d/changes/positions/" + step,
            "/assets/" + step)) {
      assertThat(node.get(path).status()).as(path).isIn(400, 404);
    }
    assertThat(node.post("/upload" + API + "jobs?upload_id=" + step, "x").status()).isIn(400, 404);
    String session =
        "{'query':'SELECT 1','connectionProperties':[{'key':'session_id','value':'" + json + "'}]}";
    assertThat(node.post(API + "queries", session.replace('\'', '"')).status()).isIn(400, 404);
    assertThat(node.answer("CREATE TABLE d.`" + json + "` (n INT64)")).startsWith("invalid");

    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.map(file -> root.relativize(file).toString()))
          .allMatch(file -> file.matches("|a|a/b|a/b/(store|files)(/.*)?"))
          .noneMatch(file -> file.matches("(.*/)?out(\\W.*)?"));
    }
  }

  /// The status and the reply, which for a job is its last.
  private static String send(HttpMethod method, String path, byte[] body) {
    String text = new String(body, ISO_8859_1).replace("NEW", "n" + names++);
    byte[] bytes = text.getBytes(ISO_8859_1);
    if (method.equals(HttpMethod.GET)) {
      return described(node.get(path + "?" + parameters(text)));
    }
    Response reply = node.send(method, path, Map.of(), bytes);
    if (reply.status() == 200 && path.equals(API + "jobs")) {
      String job = API + "jobs/" + reply.json().at("/jobReference/jobId").asText();
      reply =
          await()
              .pollDelay(Duration.ZERO)
              .pollInterval(Duration.ofMillis(5))
              .until(
                  () -> node.get(job),
                  it -> it.json().at("/status/state").asText("DONE").equals("DONE"));
    }
    return described(reply);
  }

  private static String described(Response reply) {
    return reply.status() + " " + reply.body();
  }

  /// Reads a flat object by its signs alone, since a damaged one is no longer JSON.
  private static String parameters(String object) {
    return encode(object.replace("\":\"", "=").replace("\",\"", "&").replaceAll("[{}\"]", ""))
        .replace("%3D", "=")
        .replace("%26", "&");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
