package dev.freshet.loadtests.changes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;

/// Upserts random keys into random days, a request at a time, and knows what each day then holds.
/// Each sender has the keys with one remainder, so those are always as after one of its requests.
final class OrderSender {
  private static final int REQUESTS_REMEMBERED = 5_000;
  private static final List<String> DATES =
      IntStream.range(0, Orders.DAYS)
          .mapToObj(day -> Orders.FIRST_DAY.plusDays(day).toString())
          .toList();

  /// Each day's rows and cents.
  private record Totals(long[] rows, long[] cents) {}

  private final Client freshet;
  private final boolean withMetadata;
  private final int remainder;
  private final int senders;
  private final SplittableRandom random;
  private final short[] days;
  private final int[] cents;
  private final Totals totals = new Totals(new long[Orders.DAYS], new long[Orders.DAYS]);
  private final ConcurrentNavigableMap<Long, Totals> afterRequest = new ConcurrentSkipListMap<>();
  private final StringBuilder json = new StringBuilder();
  private long sequence;
  private volatile long acknowledgedRequests;
  private volatile long acknowledgedRows;

  OrderSender(Client freshet, Orders orders, int remainder, int senders) {
    this.freshet = freshet;
    this.withMetadata = orders.withMetadata();
    this.remainder = remainder;
    this.senders = senders;
    random = new SplittableRandom(remainder);
    days = new short[Math.ceilDiv(orders.keys() - remainder, senders)];
    cents = new int[days.length];
    for (int slot = 0; slot < days.length; slot++) {
      days[slot] = (short) Orders.firstDay(key(slot));
      cents[slot] = Orders.firstCents(key(slot));
      count(slot, 1);
    }
    remember(0);
  }

  /// Sends one request, and returns how many nanoseconds its answer took.
  long send(int rows) throws IOException, InterruptedException {
    json.setLength(0);
    json.append("{\"changes\":[{\"table\":\"orders\",\"rows\":[");
    for (int row = 0; row < rows; row++) {
      int slot = random.nextInt(days.length);
      count(slot, -1);
      days[slot] = (short) random.nextInt(Orders.DAYS);
      cents[slot] = random.nextInt(Orders.MAX_CENTS);
      count(slot, 1);
      append(row == 0 ? "" : ",", slot);
    }
    byte[] body = json.append("]}]}").toString().getBytes(ISO_8859_1);
    remember(acknowledgedRequests + 1);
    long start = System.nanoTime();
    freshet.post("/v1/projects/local/datasets/shop/changes", body);
    long nanos = System.nanoTime() - start;
    acknowledgedRequests = afterRequest.lastKey();
    acknowledgedRows = sequence;
    return nanos;
  }

  long acknowledgedRequests() {
    return acknowledgedRequests;
  }

  long acknowledgedRows() {
    return acknowledgedRows;
  }

  /// Whether a day had these totals after request `earliest`, or after any that was sent since.
  boolean explains(long earliest, int day, long rows, long sumOfCents) {
    return afterRequest.tailMap(earliest).values().stream()
        .anyMatch(then -> then.rows()[day] == rows && then.cents()[day] == sumOfCents);
  }

  private void append(String separator, int slot) {
    json.append(separator).append("{\"id\":").append(key(slot));
    json.append(",\"created_at\":\"").append(DATES.get(days[slot]));
    twoDigits(' ', random.nextInt(24));
    twoDigits(':', random.nextInt(60));
    twoDigits(':', random.nextInt(60));
    json.append("\",\"amount\":").append(cents[slot] / 100);
    twoDigits('.', cents[slot] % 100);
    if (withMetadata) {
      json.append(",\"datastream_metadata\":{\"uuid\":\"")
          .append(new UUID(random.nextLong(), random.nextLong()))
          .append("\",\"source_timestamp\":")
          .append(System.currentTimeMillis())
          .append('}');
    }
    json.append(",\"_CHANGE_TYPE\":\"UPSERT\",\"_CHANGE_SEQUENCE_NUMBER\":\"")
        .append(Long.toHexString(++sequence))
        .append("\"}");
  }

  private void twoDigits(char before, int number) {
    json.append(before).append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
  }

  private int key(int slot) {
    return slot * senders + remainder;
  }

  private void count(int slot, int sign) {
    totals.rows()[days[slot]] += sign;
    totals.cents()[days[slot]] += (long) sign * cents[slot];
  }

  private void remember(long request) {
    afterRequest.put(request, new Totals(totals.rows().clone(), totals.cents().clone()));
    afterRequest.remove(request - REQUESTS_REMEMBERED);
  }
}
