package dev.freshet.loadtests.tpch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.client.Stream;
import dev.freshet.loadtests.oracle.Answers;
import dev.freshet.loadtests.oracle.DuckDb;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Reads all of `lineitem` in order as a slow client does, and checks it while keeping no row.
public final class SortedLineItems {
  private static final String SORT =
      "SELECT * FROM lineitem ORDER BY l_shipdate, l_orderkey, l_linenumber";

  /// The last figure changes if a comment has moved to another row.
  private static final String TOTALS =
      "SELECT COUNT(*), SUM(l_orderkey), SUM(l_orderkey * LENGTH(l_comment)) FROM lineitem";

  private static final int ORDER_KEY = 0;
  private static final int LINE_NUMBER = 3;
  private static final int SHIP_DATE = 10;
  private static final int COMMENT = 15;
  private static final Comparator<JsonNode> ORDER =
      Comparator.<JsonNode, String>comparing(row -> row.path(SHIP_DATE).asText())
          .thenComparingLong(row -> row.path(ORDER_KEY).asLong())
          .thenComparingLong(row -> row.path(LINE_NUMBER).asLong());

  private static final Duration STALL = Duration.ofSeconds(2);
  private static final int FRAMES_BETWEEN_STALLS = 1000;

  private @Nullable JsonNode previous;
  private long rows;
  private long misplaced;
  private long keySum;
  private long commentSum;

  /// Gives the query's statistics, and none of its rows.
  public Result read(Client freshet, String dataset) throws IOException, InterruptedException {
    try (Stream stream = freshet.stream()) {
      stream.send(Client.message(SORT).put("dataset", dataset).put("partials", false));
      for (int frames = 0; ; frames++) {
        JsonNode frame = stream.readThrough("rows").getLast();
        if (!frame.path("type").asText().equals("rows")) {
          return Result.of(List.of(frame));
        }
        frame.required("rows").forEach(this::add);
        if (frames % FRAMES_BETWEEN_STALLS == 0) {
          Thread.sleep(STALL);
        }
      }
    }
  }

  private void add(JsonNode row) {
    long key = row.path(ORDER_KEY).asLong();
    misplaced += previous != null && ORDER.compare(previous, row) >= 0 ? 1 : 0;
    previous = row;
    rows++;
    keySum += key;
    commentSum += key * row.path(COMMENT).asText().length();
  }

  /// What was wrong with the rows read, if anything, given the same table in DuckDB.
  public Optional<String> problem(DuckDb peer) throws SQLException {
    if (misplaced > 0) {
      return Optional.of(misplaced + " rows are out of order");
    }
    List<@Nullable Object> totals =
        List.of(
            BigDecimal.valueOf(rows), BigDecimal.valueOf(keySum), BigDecimal.valueOf(commentSum));
    return Answers.differenceInOrder(List.of(totals), peer.query(TOTALS));
  }
}
