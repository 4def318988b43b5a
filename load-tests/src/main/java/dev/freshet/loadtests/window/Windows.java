package dev.freshet.loadtests.window;

import dev.freshet.loadtests.benchmark.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/// Window functions over one table, first in one partition and then in partitions of ten rows or
/// so. Each query sums a checksum of its values, so that sending the result is not what is timed.
public record Windows(int rows) implements Workload {
  private static final int ROWS_PER_ACCOUNT = 10;

  /// An odd multiplier gives each row its own moment, in no order.
  private static final long SCATTER = 0x9E3779B1L;

  private static final List<String> CALLS =
      List.of(
          "ROW_NUMBER() OVER (%s)",
          "LAG(amount) OVER (%s)",
          "SUM(amount) OVER (%s)",
          "SUM(amount) OVER (%s ROWS 10 PRECEDING)",
          "SUM(amount) OVER (%s ROWS 1000000 PRECEDING)",
          "MAX(amount) OVER (%s RANGE BETWEEN 100000 PRECEDING AND 100000 FOLLOWING)");

  @Override
  public String name() {
    return "windows_" + rows;
  }

  @Override
  public List<Table> tables() {
    return List.of(new Table("payments", "account INT64, moment INT64, amount INT64", this::write));
  }

  @Override
  public List<Query> queries() {
    List<Query> queries = new ArrayList<>();
    for (String window : List.of("ORDER BY moment", "PARTITION BY account ORDER BY moment")) {
      for (String call : CALLS) {
        String sql =
            "SELECT CAST(SUM((CAST(w AS INT64) + moment) & 1023) AS INT64) FROM (SELECT moment, %s AS w FROM payments)"
                .formatted(call.formatted(window));
        queries.add(new Query(queries.size() + 1, sql));
      }
    }
    return queries;
  }

  private void write(Path file) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (Writer csv = Files.newBufferedWriter(file)) {
      csv.write("account,moment,amount\n");
      for (long row = 0; row < rows; row++) {
        int account = random.nextInt(Math.ceilDiv(rows, ROWS_PER_ACCOUNT));
        csv.write(
            account + "," + ((row * SCATTER) & 0xFFFFFFFFL) + "," + random.nextInt(100_000) + "\n");
      }
    }
  }
}
