package dev.freshet.loadtests;

import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.soak.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description = "Checks that memory, threads, open files and latency stay flat under steady use.")
final class SoakCommand implements Callable<Integer> {
  @Option(names = "--minutes", description = "How long to run.")
  int minutes = 20;

  @Option(names = "--memory", description = "The node's --memory.")
  String memory = "512m";

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    Path store = Files.createTempDirectory("freshet-store-");
    try (Server server = Server.serve(store, List.of("--memory", memory))) {
      try {
        return new Soak(server, Duration.ofMinutes(minutes)).run() ? 0 : 1;
      } finally {
        System.out.print("The server's log:\n" + server.process().output());
      }
    } finally {
      Target.delete(store);
    }
  }
}
