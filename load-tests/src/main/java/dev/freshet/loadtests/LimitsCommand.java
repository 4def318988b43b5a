package dev.freshet.loadtests;

import dev.freshet.loadtests.limit.Probe;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "limits",
    description = "Checks that input just past each limit is refused within a second, in 512 MiB.")
final class LimitsCommand implements Callable<Integer> {
  private static final Duration TARGET = Duration.ofSeconds(1);
  private static final int SHOWN_CHARACTERS = 160;

  @Option(names = "--only", description = "Try only the limits whose names match this pattern.")
  Pattern only = Pattern.compile("");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path store = Files.createTempDirectory("freshet-store-");
    boolean passed = true;
    try (Server server = Server.serve(store, Probe.FLAGS)) {
      server.client().query("SELECT 1");
      System.out.println("| Limit | ms | Outcome | The server said |");
      System.out.println("|---|--:|---|---|");
      for (Probe probe :
          Probe.all().stream().filter(it -> only.matcher(it.name()).find()).toList()) {
        Probe.Outcome outcome = probe.run(server.client());
        boolean refused = outcome.message().contains(probe.refusal());
        boolean quick = outcome.time().compareTo(TARGET) <= 0;
        passed &= refused && quick;
        System.out.printf(
            "| %s | %d | %s | %s |%n",
            probe.name(),
            outcome.time().toMillis(),
            refused ? (quick ? "passed" : "SLOW") : "FAILED",
            shown(outcome.message()));
      }
    } finally {
      Target.delete(store);
    }
    return passed ? 0 : 1;
  }

  private static String shown(String message) {
    String line = message.replaceAll("\\s+", " ");
    return line.substring(0, Math.min(line.length(), SHOWN_CHARACTERS));
  }
}
