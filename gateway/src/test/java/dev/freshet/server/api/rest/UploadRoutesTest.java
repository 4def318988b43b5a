package dev.freshet.server.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.TestNode.Response;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.junit5.VertxExtension;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(VertxExtension.class)
class UploadRoutesTest {
  private static final String UPLOAD = "/upload/bigquery/v2/projects/local/jobs?uploadType=";

  @TempDir static Path store;
  private static TestNode node;

  @BeforeAll
  static void startWhereANodeCrashed(Vertx vertx) throws IOException {
    Path crashed = Files.createDirectories(store.resolve(".uploads/crashed"));
    Files.writeString(crashed.resolve("half-an-upload"), "1\n");
    node = new TestNode(vertx, store);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @AfterEach
  void noUploadIsLeftBehind() {
    await().untilAsserted(() -> assertThat(spooled()).isEmpty());
  }

  @Test
  void loadsAMultipartUploadOfManyChunks() {
    String csv = IntStream.range(0, 400_000).mapToObj(n -> n + "\n").collect(Collectors.joining());
    JsonNode job = finished(multipart(part(job("many")) + part(csv) + "--b--"));
    assertThat(job.at("/statistics/load/outputRows").asText()).isEqualTo("400000");
    assertThat(job.at("/statistics/load/inputFileBytes").asInt()).isEqualTo(csv.length());
    assertThat(node.answer("SELECT SUM(n) FROM d.many")).isEqualTo("[[\"79999800000\"]]");
  }

  @Test
  void aMalformedMultipartUploadLoadsNothing() {
    String job = part(job("none"));
    for (String body :
        List.of(
            job + part("1\n2"),
            job + "--b--",
            job + part("1") + part("2") + "--b--",
            part("{") + part("1") + "--b--",
            "")) {
      assertThat(multipart(body).error()).as(body).startsWith("400 invalid: ");
    }
    assertThat(node.post(UPLOAD + "multipart", job).error()).contains("multipart/related");
    assertThat(node.post(UPLOAD + "media", job).error()).contains("uploadType");
    assertThat(node.answer("SELECT * FROM d.none")).startsWith("notFound");
  }

  @Test
  void aBadRowFailsTheJob() {
    JsonNode job = finished(multipart(part(job("bad")) + part("1\nx\n") + "--b--\r\n"));
    assertThat(job.at("/status/errorResult/reason").asText()).isEqualTo("invalid");
  }

  @Test
  void aResumableUploadSurvivesRepeatsAndMistakes() {
    String session = begin("resumed");
    assertThat(progress(put(session, "bytes */*", ""))).isEqualTo("308 null");
    assertThat(progress(put(session, "bytes 0-3/*", "1\n20"))).isEqualTo("308 bytes=0-3");
    assertThat(put(session, "bytes 6-7/*", "9\n").error()).contains("has 4 bytes");
    assertThat(put(session, "bytes 4-9/*", "99").error()).contains("has 2 bytes");
    assertThat(put(session, "4-5", "99").error()).contains("Content-Range");
    assertThat(progress(put(session, "bytes 2-6/*", "20\n30"))).isEqualTo("308 bytes=0-6");
    assertThat(progress(put(session, "bytes */9", ""))).isEqualTo("308 bytes=0-6");
    JsonNode job = finished(put(session, "bytes 7-8/9", "0\n"));
    assertThat(finished(put(session, "bytes 7-8/9", "0\n"))).isEqualTo(job);
    assertThat(node.answer("SELECT SUM(n) FROM d.resumed")).isEqualTo("[[\"321\"]]");
    assertThat(put(session + "0", "bytes */*", "").error()).startsWith("404 notFound");
  }

  @Test
  void aResumableUploadMayEndWithAnEmptyChunkOrComeWhole() {
    String session = begin("ended");
    put(session, "bytes 0-1/*", "1\n");
    finished(put(session, "bytes */2", ""));
    finished(node.send(HttpMethod.PUT, begin("ended"), Map.of(), "2\n".getBytes(UTF_8)));
    assertThat(node.answer("SELECT SUM(n) FROM d.ended")).isEqualTo("[[\"3\"]]");
  }

  @Test
  void aDroppedConnectionLeavesNoFile() {
    HttpClientRequest request = node.open(HttpMethod.POST, UPLOAD + "multipart").await();
    request
        .exceptionHandler(_ -> {})
        .setChunked(true)
        .putHeader("Content-Type", "multipart/related; boundary=b")
        .write(part(job("dropped")) + part("1\n"));
    await().until(() -> spooled().size() == 1);
    request.connection().close();
  }

  private static String job(String table) {
    return """
    {"configuration":{"load":{"destinationTable":{"datasetId":"d","tableId":"%s"},
      "schema":{"fields":[{"name":"n","type":"INTEGER"}]}}}}
    """
        .formatted(table);
  }

  private static String part(String content) {
    return "--b\r\nContent-Type: */*\r\n\r\n" + content + "\r\n";
  }

  private static Response multipart(String body) {
    Map<String, String> headers = Map.of("Content-Type", "multipart/related; boundary=\"b\"");
    return node.send(HttpMethod.POST, UPLOAD + "multipart", headers, body.getBytes(UTF_8));
  }

  private static String begin(String table) {
    String location = node.post(UPLOAD + "resumable", job(table)).headers().get("Location");
    String origin = "http://127.0.0.1:" + node.port();
    assertThat(location).startsWith(origin);
    return location.substring(origin.length());
  }

  private static Response put(String session, String range, String chunk) {
    return node.send(
        HttpMethod.PUT, session, Map.of("Content-Range", range), chunk.getBytes(UTF_8));
  }

  private static String progress(Response reply) {
    return reply.status() + " " + reply.headers().get("Range");
  }

  private static JsonNode finished(Response inserted) {
    assertThat(inserted.status()).as(inserted.body()).isEqualTo(200);
    String job = "/projects/local/jobs/" + inserted.json().at("/jobReference/jobId").asText();
    return await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> node.get(job).json(), json -> json.at("/status/state").asText().equals("DONE"));
  }

  private static List<String> spooled() {
    return Stream.of(store.resolve(".uploads").toFile().listFiles(File::isDirectory))
        .flatMap(folder -> Stream.of(folder.list()))
        .toList();
  }
}
