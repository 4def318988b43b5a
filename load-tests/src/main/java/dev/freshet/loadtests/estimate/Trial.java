package dev.freshet.loadtests.estimate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One grouped query on [Readings], run in many seeded orders.
///
/// @param from what follows FROM
public record Trial(String column, String shape, String from) {
  private static final String THRESHOLD = "120";

  /// An aggregate, and what each row adds to it. `%s` stands for the column.
  private record Aggregate(String sql, String addend) {}

  private static final List<Aggregate> AGGREGATES =
      List.of(
          new Aggregate("COUNT(*)", "1"),
          new Aggregate("COUNTIF(%s > " + THRESHOLD + ")", "IF(%s > " + THRESHOLD + ", 1, 0)"),
          new Aggregate("SUM(%s)", "%s"),
          new Aggregate("AVG(%s)", "%s"),
          new Aggregate("SUM(%s * w + 1)", "%s * w + 1"),
          new Aggregate("SUM(IF(w > 5, %s, 0))", "IF(w > 5, %s, 0)"));

  public static List<Trial> all() {
    List<Trial> trials = new ArrayList<>();
    for (String column : Readings.COLUMNS) {
      trials.add(new Trial(column, "all rows", "readings"));
      trials.add(new Trial(column, "filter", "readings WHERE " + column + " > 90"));
      trials.add(new Trial(column, "join", "readings JOIN sensors USING (k) WHERE outdoors"));
    }
    return trials;
  }

  /// By aggregate.
  public Map<String, Coverage> run(Client freshet, int runs)
      throws IOException, InterruptedException {
    List<List<@Nullable Object>> exact = freshet.query(message(Aggregate::sql)).rows();
    Textbook textbook =
        new Textbook(
            freshet.query("SELECT COUNT(*) FROM bounds.readings").onlyLong(),
            exact,
            freshet.query(message(each -> "SUM(POW(" + each.addend + ", 2))")).rows());
    List<Coverage> coverages = AGGREGATES.stream().map(_ -> new Coverage()).toList();
    for (int seed = 0; seed < runs; seed++) {
      JsonNode early = MissingNode.getInstance();
      for (JsonNode frame :
          freshet.frames(message(Aggregate::sql).put("partialIntervalMs", 0).put("seed", seed))) {
        double progress = frame.path("progress").asDouble();
        if (frame.path("type").asText().equals("partial")) {
          early = Coverage.isEarly(progress) ? frame : early;
          for (int row = 0; row < frame.path("estimates").size(); row++) {
            int group = frame.path("rows").path(row).path(0).asInt();
            for (int i = 0; i < coverages.size(); i++) {
              double error =
                  column.equals("shuffled") ? textbook.error(group, i, progress) : Double.NaN;
              coverages
                  .get(i)
                  .add(
                      progress,
                      frame.path("estimates").path(row).path(i + 1),
                      number(exact, group, i),
                      error);
            }
          }
        }
      }
      for (int row = 0; row < exact.size(); row++) {
        for (int i = 0; i < coverages.size(); i++) {
          coverages.get(i).addEarly(early.path("estimates").path(row).path(i + 1));
        }
      }
    }
    Map<String, Coverage> named = new LinkedHashMap<>();
    for (int i = 0; i < coverages.size(); i++) {
      named.put(AGGREGATES.get(i).sql.formatted("x"), coverages.get(i));
    }
    return named;
  }

  private ObjectNode message(Function<Aggregate, String> form) {
    String columns =
        AGGREGATES.stream()
            .map(each -> form.apply(each).formatted(column))
            .collect(Collectors.joining(", "));
    return Client.message("SELECT g, %s FROM %s GROUP BY g ORDER BY g".formatted(columns, from))
        .put("dataset", Readings.DATASET);
  }

  private static double number(List<List<@Nullable Object>> rows, int group, int aggregate) {
    return ((Number) requireNonNull(rows.get(group).get(aggregate + 1))).doubleValue();
  }

  /// The 95% error of a simple random sample of rows, from the population's own variance.
  private record Textbook(
      double rows, List<List<@Nullable Object>> exact, List<List<@Nullable Object>> squares) {
    double error(int group, int aggregate, double progress) {
      boolean average = AGGREGATES.get(aggregate).sql.startsWith("AVG");
      double population = average ? number(exact, group, 0) : rows;
      double mean = number(exact, group, aggregate) / (average ? 1 : rows);
      double variance = number(squares, group, aggregate) / population - mean * mean;
      return 1.96
          * (average ? 1 : rows)
          * Math.sqrt(variance * (1 - progress) / (progress * population));
    }
  }
}
