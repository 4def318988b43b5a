package dev.freshet.loadtests.system;

import static dev.freshet.loadtests.system.Expect.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Jobs that start on one gateway and are followed from another.
class JobsIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ENDLESS =
      "SELECT x FROM UNNEST(GENERATE_ARRAY(1, 999999)) x, UNNEST(GENERATE_ARRAY(1, 999999)) y"
          + " WHERE MOD(x + y, 7) = 8";
  private static final String NUMBERS =
      "SELECT n FROM UNNEST(GENERATE_ARRAY(1, %s)) n ORDER BY n DESC";

  @AutoClose
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path store;

  @Test
  void anotherGatewayAnswersForJobsBeforeAndAfterTheirsIsKilled() throws Exception {
    try (Cluster cluster = Cluster.start(2, store, List.of("--threads", "1"))) {
      Server own = cluster.servers().getFirst();
      Server other = cluster.servers().getLast();
      eventually().until(() -> other.client().nodeCount() == 2);

      insert(own, "small", NUMBERS.formatted(3));
      insert(own, "large", NUMBERS.formatted(200_000));
      assertResults(other);
      assertThat(insert(other, "small", "SELECT 1").at("/error/code").asInt()).isEqualTo(409);

      insert(own, "cancelled", ENDLESS);
      send(other, "jobs/cancelled/cancel", "");
      assertThat(get(other, "queries/cancelled?timeoutMs=200000").at("/error/message").asText())
          .contains("User requested cancellation");

      insert(own, "orphan", ENDLESS);
      assertThat(get(other, "jobs?stateFilter=running").findValuesAsText("jobId"))
          .containsExactly("orphan");
      own.process().kill();

      assertThat(get(other, "queries/orphan?timeoutMs=200000").at("/error/message").asText())
          .contains("gateway stopped");
      assertResults(other);
      assertThat(
              other
                  .client()
                  .query("SELECT COUNTIF(state = 'DONE') FROM region-us.INFORMATION_SCHEMA.JOBS")
                  .onlyLong())
          .isEqualTo(4);
    }
  }

  private void assertResults(Server server) throws IOException, InterruptedException {
    assertThat(get(server, "queries/small?timeoutMs=200000").findValuesAsText("v"))
        .containsExactly("3", "2", "1");
    assertThat(
            get(server, "queries/large?timeoutMs=200000&startIndex=199998").findValuesAsText("v"))
        .containsExactly("2", "1");
  }

  private JsonNode insert(Server server, String id, String sql)
      throws IOException, InterruptedException {
    ObjectNode job = JSON.createObjectNode();
    job.putObject("jobReference").put("jobId", id);
    job.putObject("configuration").putObject("query").put("query", sql);
    return send(server, "jobs", job.toString());
  }

  private JsonNode get(Server server, String path) throws IOException, InterruptedException {
    return call(request(server, path));
  }

  private JsonNode send(Server server, String path, String body)
      throws IOException, InterruptedException {
    return call(request(server, path).POST(BodyPublishers.ofString(body)));
  }

  private JsonNode call(HttpRequest.Builder request) throws IOException, InterruptedException {
    return JSON.readTree(http.send(request.build(), BodyHandlers.ofString()).body());
  }

  private static HttpRequest.Builder request(Server server, String path) {
    return HttpRequest.newBuilder(
        server.client().address().resolve("/bigquery/v2/projects/local/" + path));
  }
}
