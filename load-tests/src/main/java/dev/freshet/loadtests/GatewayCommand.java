package dev.freshet.loadtests;

import dev.freshet.loadtests.gateway.GatewayLoad;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gateway",
    description = "Times small queries that arrive at a fixed rate over many WebSockets.")
final class GatewayCommand implements Callable<Integer> {
  @Mixin Target target = new Target();

  @Option(names = "--sockets", description = "WebSockets to keep open.")
  int sockets = 1000;

  @Option(names = "--rate", description = "Aggregates a second.")
  int rate = 2000;

  @Option(names = "--warmup-seconds", description = "Untimed, in four steps up to the rate.")
  int warmUpSeconds = 60;

  @Option(names = "--seconds", description = "How long to hold the rate.")
  int seconds = 60;

  @Option(
      names = "--light-seconds",
      description = "How long to time SELECT 1, and then aggregates beside a long scan.")
  int lightSeconds = 10;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (sockets < 1 || rate < 1 || seconds < 1 || lightSeconds < 1) {
      System.err.println("--sockets, --rate, --seconds and --light-seconds must be at least 1");
      return 2;
    }
    return target.run(
        freshet -> {
          try (var load = new GatewayLoad(freshet)) {
            return load.run(
                new GatewayLoad.Shape(sockets, rate, warmUpSeconds, seconds, lightSeconds));
          }
        });
  }
}
