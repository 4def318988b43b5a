package dev.freshet.loadtests.limit;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.client.Stream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// Input just past one limit of a server with [#FLAGS].
///
/// @param refusal what the server's error must say
public record Probe(String name, String refusal, Attempt attempt) {
  public static final List<String> FLAGS = List.of("--memory", "512m", "--threads", "2");

  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /// Sends the input, and throws the server's refusal.
  interface Attempt {
    void make(Trial trial) throws IOException, InterruptedException;
  }

  /// What the server said, and how long it took.
  public record Outcome(String message, Duration time) {}

  public static List<Probe> all() throws IOException {
    List<Probe> all = new ArrayList<>(SqlProbes.all());
    all.addAll(ProtocolProbes.all());
    return all;
  }

  /// Makes the attempt.
  ///
  /// @throws IOException if the next query does not work
  public Outcome run(Client freshet) throws IOException, InterruptedException {
    var trial = new Trial(freshet);
    String message = "It was accepted";
    try {
      attempt.make(trial);
    } catch (IOException refused) {
      message = String.valueOf(refused.getMessage());
    }
    var outcome = new Outcome(message, Duration.ofNanos(System.nanoTime() - trial.startNanos));
    trial.sockets.forEach(Stream::close);
    checkNextQuery(freshet, !trial.sockets.isEmpty());
    return outcome;
  }

  /// The places that dropped sockets held are free only once the server has noticed.
  private static void checkNextQuery(Client freshet, boolean droppedSockets)
      throws IOException, InterruptedException {
    for (long polls = PATIENCE.dividedBy(POLL); ; polls--) {
      try {
        long sum = freshet.query("SELECT SUM(n) FROM UNNEST(GENERATE_ARRAY(1, 100)) n").onlyLong();
        if (sum != 5050) {
          throw new IOException("The next query gave " + sum);
        }
        return;
      } catch (QueryFailure failure) {
        if (!droppedSockets || polls == 0 || !failure.reason().equals("rateLimitExceeded")) {
          throw failure;
        }
        Thread.sleep(POLL);
      }
    }
  }

  /// One run of an attempt: its clock, and the sockets that it holds.
  static final class Trial {
    final Client freshet;
    private final List<Stream> sockets = new ArrayList<>();
    private long startNanos = System.nanoTime();

    private Trial(Client freshet) {
      this.freshet = freshet;
    }

    Stream openSocket() throws IOException, InterruptedException {
      sockets.add(freshet.stream());
      return sockets.getLast();
    }

    /// What came before only brought the server to its limit.
    void restartClock() {
      startNanos = System.nanoTime();
    }
  }
}
