package dev.freshet.loadtests.gateway;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.oracle.DuckDb;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A year of sales in daily partitions, and a dashboard's questions about one day of it.
final class Sales {
  private static final int DAYS = 365;
  private static final int ROWS_PER_DAY = 10_000;
  private static final int CUSTOMERS = 100_000;
  private static final int QUESTIONS = 4_000;
  private static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);

  /// Keeps every compute thread busy for hours, unless it is cancelled.
  static final String LONG_SCAN =
      """
      SELECT COUNTIF(MOD(customer * k, 7) = 1)
      FROM gateway.sales, UNNEST(GENERATE_ARRAY(1, 100000)) AS k
      """;

  private static final String SQL =
      "SELECT channel, COUNT(*), SUM(amount) FROM gateway.sales"
          + " WHERE day = @day AND customer BETWEEN @low AND @high"
          + " GROUP BY channel ORDER BY channel";

  /// In both dialects, of a day's number `d` and a row's `r`. Squares modulo a prime are scattered.
  private static final String COLUMNS =
      """
      DATE '%1$s' + CAST(d AS INTEGER) AS day,
      MOD(MOD((d * %2$d + r) * (d * %2$d + r) * 31, 1000003), %3$d) AS customer,
      CASE MOD(MOD((d + r) * (d + r) * 17, 7919), 4)
        WHEN 0 THEN 'web' WHEN 1 THEN 'app' WHEN 2 THEN 'shop' ELSE 'phone' END AS channel,
      CAST(MOD((d * 7 + r) * (d * 7 + r) * 13, 49999) AS NUMERIC) * CAST('0.01' AS NUMERIC) AS amount
      """
          .formatted(FIRST_DAY, ROWS_PER_DAY, CUSTOMERS);

  private Sales() {}

  /// Makes the table unless the server has it.
  static void load(Client freshet) throws IOException, InterruptedException {
    freshet.query(
        """
        CREATE SCHEMA IF NOT EXISTS gateway;
        CREATE TABLE IF NOT EXISTS gateway.sales PARTITION BY day AS
        SELECT %s FROM UNNEST(GENERATE_ARRAY(0, %d)) AS d, UNNEST(GENERATE_ARRAY(0, %d)) AS r
        """
            .formatted(COLUMNS, DAYS - 1, ROWS_PER_DAY - 1));
  }

  /// Questions with random parameters, and DuckDB's answers. Each range of customers lies inside a
  /// day's own, so no minimum, maximum or sum settles it.
  static List<Question> questions(SplittableRandom random) throws SQLException {
    List<String> messages = new ArrayList<>();
    StringJoiner asked = new StringJoiner(",");
    for (int i = 0; i < QUESTIONS; i++) {
      LocalDate day = FIRST_DAY.plusDays(random.nextInt(DAYS));
      int low = random.nextInt(CUSTOMERS / 10, CUSTOMERS / 2);
      int high = low + random.nextInt(CUSTOMERS / 10, CUSTOMERS * 4 / 10);
      asked.add("(%s, '%s', %s, %s)".formatted(i, day, low, high));
      messages.add(
          """
          "sql":"%s","params":{"day":{"type":"DATE","value":"%s"},\
          "low":{"type":"INT64","value":"%s"},"high":{"type":"INT64","value":"%s"}}\
          """
              .formatted(SQL, day, low, high));
    }
    List<StringJoiner> answers =
        Stream.generate(() -> new StringJoiner(",", "[", "]")).limit(QUESTIONS).toList();
    for (List<@Nullable Object> row : answers(asked.toString())) {
      if (row.getFirst() instanceof BigDecimal question && row.get(3) instanceof BigDecimal sum) {
        answers
            .get(question.intValueExact())
            .add(
                "[\"%s\",\"%s\",\"%s\"]"
                    .formatted(row.get(1), row.get(2), sum.stripTrailingZeros().toPlainString()));
      }
    }
    List<Question> questions = new ArrayList<>();
    for (int i = 0; i < QUESTIONS; i++) {
      questions.add(new Question(messages.get(i), answers.get(i).toString(), ROWS_PER_DAY));
    }
    return questions;
  }

  private static List<List<@Nullable Object>> answers(String asked) throws SQLException {
    try (DuckDb duckDb = DuckDb.inMemory()) {
      duckDb.execute(
          "CREATE TABLE asked AS SELECT i, day::DATE AS day, low, high FROM (VALUES %s) t(i, day, low, high)"
              .formatted(asked));
      return duckDb.query(
          """
          SELECT i, channel, COUNT(*), SUM(amount)
          FROM (SELECT %s FROM range(%d) days(d), range(%d) rs(r)) JOIN asked USING (day)
          WHERE customer BETWEEN low AND high GROUP BY i, channel ORDER BY i, channel
          """
              .formatted(COLUMNS, DAYS, ROWS_PER_DAY));
    }
  }
}
