package dev.freshet.loadtests.gateway;

import dev.freshet.loadtests.benchmark.Figures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One run of queries at a fixed rate, on the sockets in turn. No query waits for another's answer,
/// and latency counts from when it was due, so a stall of either side shows in full.
final class Arrivals {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String TYPE = "{\"type\":\"";
  private static final String ID = "\"id\":\"";
  private static final String ROWS_SCANNED = "\"rowsScanned\":";

  private final Question[] asked;
  private final double nanosApart;
  private final double[] millis;
  private final BitSet rightRows = new BitSet();
  private final long startNanos;
  private int ended;
  private int failed;
  private int wrong;
  private @Nullable String firstFault;

  Arrivals(List<Question> questions, int perSecond, int seconds, SplittableRandom random) {
    asked = new Question[perSecond * seconds];
    Arrays.setAll(asked, _ -> questions.get(random.nextInt(questions.size())));
    nanosApart = 1e9 / perSecond;
    millis = new double[asked.length];
    Arrays.fill(millis, Double.POSITIVE_INFINITY); // Until a right answer has come.
    startNanos = System.nanoTime() + Duration.ofMillis(20).toNanos();
  }

  /// Returns once every query has ended. `selector` listens to `sockets`.
  Arrivals run(List<Wire> sockets, Selector selector) throws IOException, InterruptedException {
    var sending = new FutureTask<>(() -> send(sockets));
    Thread.ofPlatform().name("sender").daemon().start(sending);
    try {
      while (ended < asked.length) {
        if (selector.select(key -> read((Wire) key.attachment()), PATIENCE.toMillis()) == 0) {
          sending.get();
          throw new IOException(asked.length - ended + " queries had no answer in " + PATIENCE);
        }
      }
    } catch (ExecutionException failure) {
      throw new IOException(failure.getCause());
    }
    return this;
  }

  private int send(List<Wire> sockets) throws IOException {
    for (int query = 0; query < asked.length; query++) {
      for (long early = -late(query); early > 0; early = -late(query)) {
        LockSupport.parkNanos(early);
      }
      sockets
          .get(query % sockets.size())
          .send("{\"type\":\"query\",\"id\":\"" + query + "\"," + asked[query].fields() + "}");
    }
    return asked.length;
  }

  private long late(int query) {
    return System.nanoTime() - startNanos - (long) (query * nanosApart);
  }

  private void read(Wire socket) {
    try {
      socket.read(this::hear);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void hear(String frame) {
    int query = (int) numberAfter(ID, frame);
    if (frame.startsWith("rows\"", TYPE.length())) {
      if (rightRows.get(query) || !frame.endsWith("\"rows\":" + asked[query].rows() + "}")) {
        wrong++;
        fault(query, frame);
      } else {
        rightRows.set(query);
      }
    } else if (frame.startsWith("done\"", TYPE.length())) {
      ended++;
      if (rightRows.get(query) && numberAfter(ROWS_SCANNED, frame) >= asked[query].rowsScanned()) {
        millis[query] = late(query) / 1e6;
      } else {
        failed++;
        fault(query, frame);
      }
    } else if (frame.startsWith("error\"", TYPE.length())) {
      ended++;
      failed++;
      fault(query, frame);
    }
  }

  private static long numberAfter(String label, String frame) {
    int start = frame.indexOf(label) + label.length();
    int end = start;
    while (Character.isDigit(frame.charAt(end))) {
      end++;
    }
    return Long.parseLong(frame, start, end, 10);
  }

  private void fault(int query, String frame) {
    if (firstFault == null) {
      firstFault = asked[query] + " got " + frame;
    }
  }

  /// A query with no right answer counts as infinitely slow.
  double millis(double quantile) {
    return Figures.quantile(millis, quantile);
  }

  int count() {
    return asked.length;
  }

  /// The queries that ended without the right answer, whether refused or wrong.
  int failed() {
    return failed;
  }

  /// The frames with rows that differ from DuckDB's.
  int wrong() {
    return wrong;
  }

  @Nullable String firstFault() {
    return firstFault;
  }
}
