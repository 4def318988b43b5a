package dev.freshet.loadtests.web;

import dev.freshet.loadtests.benchmark.QueryFile;
import dev.freshet.loadtests.benchmark.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/// A month of page views in one wide table, and the questions that a dashboard asks of it.
public record WebAnalytics(int rows) implements Workload {
  @Override
  public String name() {
    return "web_" + rows;
  }

  @Override
  public List<Table> tables() {
    return List.of(new Table("hits", Hits.COLUMNS, file -> new Hits(rows).writeTo(file)));
  }

  @Override
  public List<Query> queries() throws IOException {
    return QueryFile.read(
        WebAnalytics.class,
        Map.of(
            "@hit", Long.toString(Dice.id(rows / 2)),
            "@visitor", Long.toString(Dice.id(rows / 2000)),
            "@url", new Pages().url(new StringBuilder(), 3, 20).toString()));
  }
}
