package dev.freshet.server.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.WithNode;
import dev.freshet.server.json.Json;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Estimates as a client sees them, over forty files of one split each.
class EstimatesTest extends WithNode {
  private static final int FILES = 40;

  @BeforeAll
  static void fill() {
    node.run(
        """
        CREATE TABLE d.t PARTITION BY RANGE_BUCKET(p, GENERATE_ARRAY(0, %d, 1)) AS
        SELECT p, MOD(n * n + p * n, 3) AS g, MOD(n * 7919 + p * p * 31, 1009) AS x
        FROM UNNEST(GENERATE_ARRAY(0, %d)) p, UNNEST(GENERATE_ARRAY(1, 40000)) n;
        CREATE TABLE d.once AS SELECT x FROM UNNEST(GENERATE_ARRAY(0, 1009, 2)) x;
        CREATE TABLE d.twice AS SELECT DIV(x, 2) AS x FROM UNNEST(GENERATE_ARRAY(0, 1009)) x
        """
            .formatted(FILES, FILES - 1));
  }

  @Test
  void sumsCountsAndAveragesAreProjectedAndOtherColumnsAreNot() {
    String sql =
        "SELECT MAX(x), ROUND(SUM(x) / -1000 + 5, 1), g, AVG(x), COUNTIF(x > 500) FROM d.t GROUP BY"
            + " g ORDER BY g DESC";
    JsonNode exact = node.frames(sql).get(1).path("rows");

    JsonNode partial =
        firstPartial(sql, frame -> frame.findValues("low").size() == 3 * exact.size());

    for (int row = 0; row < partial.path("rows").size(); row++) {
      JsonNode estimates = partial.path("estimates").get(row);
      assertThat(List.of(estimates.get(0), estimates.get(2))).allMatch(JsonNode::isNull);
      for (int column : List.of(1, 3, 4)) {
        JsonNode estimate = estimates.get(column);
        assertThat(estimate.path("value").asDouble())
            .isCloseTo(exact.get(row).get(column).asDouble(), withinPercentage(35))
            .isBetween(estimate.path("low").asDouble(), estimate.path("high").asDouble());
      }
    }
  }

  @Test
  void aJoinHasBoundsOnlyIfNoRowHasTwoMatches() {
    String once = "SELECT SUM(t.x) FROM d.t JOIN d.once USING (x)";
    String twice = once.replace("once", "twice");

    assertThat(firstPartial(once, frame -> frame.at("/estimates/0/0").has("low"))).isNotNull();
    JsonNode late = firstPartial(twice, frame -> frame.path("progress").asDouble() > 0.5);
    assertThat(late.at("/estimates/0/0").fieldNames()).toIterable().containsExactly("value");
  }

  @Test
  void aValueThatStatisticsCannotFollowHasNoBounds() {
    JsonNode late =
        firstPartial(
            "SELECT SUM(EXP(x / 100)), COUNT(DISTINCT g) FROM d.t",
            frame -> frame.path("progress").asDouble() > 0.5);

    assertThat(late.at("/estimates/0/0").fieldNames()).toIterable().containsExactly("value");
    assertThat(late.at("/estimates/0/1").isNull()).isTrue();
  }

  /// Which partials a run gives depends on timing, so this asks until one fits.
  private static JsonNode firstPartial(String sql, Predicate<JsonNode> fits) {
    return IntStream.range(0, 200)
        .mapToObj(
            seed -> Json.object().put("sql", sql).put("partialIntervalMs", 0).put("seed", seed))
        .flatMap(message -> node.post("/v1/query", message).lines().stream())
        .filter(frame -> frame.path("type").asText().equals("partial") && fits.test(frame))
        .findFirst()
        .orElseThrow();
  }
}
