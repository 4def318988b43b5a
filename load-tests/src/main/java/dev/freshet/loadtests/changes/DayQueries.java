package dev.freshet.loadtests.changes;

import static java.util.Objects.requireNonNull;

import dev.freshet.loadtests.benchmark.Figures;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/// One-day queries on the changing table, each checked and paired with the same on its static copy.
final class DayQueries {
  record Reading(double millis, double bytesProcessed, double rowsScanned) {}

  record Pair(Reading changing, Reading still) {}

  private final Client freshet;
  private final List<OrderSender> senders;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Pair> pairs = new ArrayList<>();
  private int wrong;

  DayQueries(Client freshet, List<OrderSender> senders) {
    this.freshet = freshet;
    this.senders = senders;
  }

  /// Asks both tables about a random day, in random order.
  void ask() throws IOException, InterruptedException {
    int day = random.nextInt(Orders.DAYS);
    Reading first = random.nextBoolean() ? ask("still", day) : null;
    Reading changing = ask("shop", day);
    pairs.add(new Pair(changing, first == null ? ask("still", day) : first));
  }

  private Reading ask(String dataset, int day) throws IOException, InterruptedException {
    long[] acknowledged = senders.stream().mapToLong(OrderSender::acknowledgedRequests).toArray();
    long start = System.nanoTime();
    Result result =
        freshet.query(
            """
            SELECT MOD(id, %s), COUNT(*), SUM(amount) * 100 FROM %s.orders
            WHERE DATE(created_at) = '%s' GROUP BY 1
            """
                .formatted(senders.size(), dataset, Orders.FIRST_DAY.plusDays(day)));
    double millis = (System.nanoTime() - start) / 1e6;
    if (dataset.equals("shop") && !isExplained(result, day, acknowledged)) {
      wrong++;
    }
    return new Reading(millis, result.stat("bytesProcessed"), result.stat("rowsScanned"));
  }

  private boolean isExplained(Result result, int day, long[] acknowledged) {
    long[][] totals = new long[senders.size()][2];
    for (List<@Nullable Object> row : result.rows()) {
      totals[(int) number(row, 0)] = new long[] {number(row, 1), number(row, 2)};
    }
    for (int i = 0; i < totals.length; i++) {
      if (!senders.get(i).explains(acknowledged[i], day, totals[i][0], totals[i][1])) {
        return false;
      }
    }
    return true;
  }

  private static long number(List<@Nullable Object> row, int column) {
    return ((BigDecimal) requireNonNull(row.get(column))).longValueExact();
  }

  int count() {
    return pairs.size();
  }

  /// The answers that lacked an acknowledged change, or had part of a request.
  int wrong() {
    return wrong;
  }

  double quantile(double share, ToDoubleFunction<Pair> figure) {
    return Figures.quantile(pairs.stream().mapToDouble(figure).toArray(), share);
  }
}
