package dev.freshet.loadtests.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.benchmark.Figures;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Stream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.Selector;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/// Times small queries through the gateway: alone, many at once, and beside a long scan.
public final class GatewayLoad implements AutoCloseable {
  /// The rate of the two runs that time a query rather than load the server.
  private static final int LIGHT_RATE = 200;

  private static final int WARM_UP_STEPS = 4;

  private final Client freshet;
  private final PrintStream out = System.out;
  private final Selector selector = Selector.open();
  private final List<Wire> sockets = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom();
  private int wrong;

  /// The sizes of the runs.
  ///
  /// @param rate aggregates a second, held for `seconds`
  /// @param lightSeconds the length of each of the other two runs
  public record Shape(int sockets, int rate, int warmUpSeconds, int seconds, int lightSeconds) {}

  public GatewayLoad(Client freshet) throws IOException {
    this.freshet = freshet;
  }

  /// Prints each run, then the figures, and returns whether all met their targets.
  public boolean run(Shape shape) throws IOException, InterruptedException, SQLException {
    Sales.load(freshet);
    List<Question> questions = Sales.questions(random);
    while (sockets.size() < shape.sockets()) {
      sockets.add(new Wire(freshet.address()));
      sockets.getLast().listenOn(selector);
    }
    out.println("| Run | Rate | Queries | Failed | Median ms | p99 ms | Most ms |");
    out.println("|---|---:|---:|---:|---:|---:|---:|");
    for (int step = 1; step <= WARM_UP_STEPS && shape.warmUpSeconds() > 0; step++) {
      int rate = Math.ceilDiv(shape.rate() * step, WARM_UP_STEPS);
      ask("Warm-up", questions, rate, Math.ceilDiv(shape.warmUpSeconds(), WARM_UP_STEPS));
    }
    Arrivals many = ask("Aggregates", questions, shape.rate(), shape.seconds());
    Arrivals one = ask("SELECT 1", List.of(Question.SELECT_ONE), LIGHT_RATE, shape.lightSeconds());
    Arrivals beside = besideLongScan(questions, shape.lightSeconds());

    List<Arrivals> timed = List.of(many, one, beside);
    timed.stream()
        .filter(run -> run.firstFault() != null)
        .forEach(run -> out.println(run.firstFault()));
    Figures figures = new Figures(out);
    figures.atMost("SELECT 1, median ms", one.millis(0.5), 1);
    figures.atMost("Aggregates, p99 ms", many.millis(0.99), 50);
    figures.atMost("Beside a long scan, p99 ms", beside.millis(0.99), 100);
    figures.atMost("Failed", timed.stream().mapToInt(Arrivals::failed).sum(), 0);
    figures.atMost("Wrong answers, with the warm-up", wrong, 0);
    return figures.allMet();
  }

  private Arrivals besideLongScan(List<Question> questions, int seconds)
      throws IOException, InterruptedException {
    try (Stream scan = freshet.stream()) {
      scan.send(Client.message(Sales.LONG_SCAN).put("partials", false));
      scan.readThrough("schema");
      Arrivals beside = ask("Beside a long scan", questions, LIGHT_RATE, seconds);
      scan.cancel();
      JsonNode last = scan.readThrough().getLast();
      if (!last.path("reason").asText().equals("stopped")) {
        throw new IOException("The long scan did not last the run: " + last);
      }
      return beside;
    }
  }

  private Arrivals ask(String name, List<Question> questions, int rate, int seconds)
      throws IOException, InterruptedException {
    Arrivals run = new Arrivals(questions, rate, seconds, random).run(sockets, selector);
    wrong += run.wrong();
    out.printf(
        Locale.ROOT,
        "| %s | %,d | %,d | %,d | %.2f | %.2f | %.2f |%n",
        name,
        rate,
        run.count(),
        run.failed(),
        run.millis(0.5),
        run.millis(0.99),
        run.millis(1));
    return run;
  }

  @Override
  public void close() throws IOException {
    for (Wire socket : sockets) {
      socket.close();
    }
    selector.close();
  }
}
