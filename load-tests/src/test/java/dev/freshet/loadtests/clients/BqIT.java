package dev.freshet.loadtests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Google's command line, which builds all its requests from the server's discovery document.
class BqIT extends WithServer {
  /// Goes on from the manual's snippet.
  private static final String MORE =
      """
      bq update --set_label team:data cli.daily
      bq --format=json show cli.daily >table.json
      bq --format=csv head 'cli.daily$20260131' >day.csv
      """;

  @Test
  void makesLoadsListsShowsAndQueries(@TempDir Path home) throws Exception {
    Path bin = installed("google-clients/bin/bq").getParent();
    Files.writeString(
        home.resolve("trips.csv"),
        "day,city,fare\n2026-01-31,Oslo,3\n2026-01-31,Oslo,4\n2026-02-01,Lima,5\n");
    Map<String, String> path = Map.of("PATH", bin + File.pathSeparator + System.getenv("PATH"));

    String output = run(home, path, "bash", "-ec", snippet("bq", "sh") + MORE);

    assertThat(output.replaceAll(" +", " "))
        .contains("Dataset 'local:cli' successfully created")
        .contains("| 2026-01-31 | 7 |", "| 2026-02-01 | 5 |")
        .contains(" daily TABLE DAY (field: day)", " trips TABLE")
        .contains("|- total: integer");
    JsonNode table = new ObjectMapper().readTree(home.resolve("table.json").toFile());
    assertThat(table.at("/labels/team").asText()).isEqualTo("data");
    assertThat(table.path("numRows").asText()).isEqualTo("2");
    assertThat(table.path("numPartitions").asText()).isEqualTo("2");
    assertThat(Files.readAllLines(home.resolve("day.csv")))
        .containsExactly("day,total", "2026-01-31,7");
  }
}
