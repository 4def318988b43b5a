package dev.freshet.loadtests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.freshet.loadtests.benchmark.Workload.Query;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// The `queries.sql` beside a workload's class. A query ends its line with a semicolon, and where
/// the dialects differ, DuckDB's text follows Freshet's after a line `-- DuckDB:`.
public final class QueryFile {
  private QueryFile() {}

  /// Numbers the queries from 1, and puts the `values` in place of their names.
  public static List<Query> read(Class<? extends Workload> workload, Map<String, String> values)
      throws IOException {
    String text;
    try (InputStream file = workload.getResourceAsStream("queries.sql")) {
      text = new String(requireNonNull(file).readAllBytes(), UTF_8);
    }
    for (Map.Entry<String, String> value : values.entrySet()) {
      text = text.replace(value.getKey(), value.getValue());
    }
    List<Query> queries = new ArrayList<>();
    for (String query : text.split(";\n", 0)) {
      List<String> dialects = List.of(query.split("\n-- DuckDB:\n", 2));
      queries.add(new Query(queries.size() + 1, dialects.getFirst(), dialects.getLast()));
    }
    return queries;
  }
}
