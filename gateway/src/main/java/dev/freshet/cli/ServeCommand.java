package dev.freshet.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "serve",
    sortOptions = false,
    sortSynopsis = false,
    description = "Run a node, and print its address once it is ready.")
final class ServeCommand implements Callable<Integer> {
  private final Freshet freshet;

  @Mixin ServerFlags flags = new ServerFlags();

  ServeCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Override
  public Integer call() throws IOException {
    Serving.run(
        flags,
        Path.of("freshet-data"),
        node -> freshet.out.println("Freshet is ready at " + node.address()));
    return ExitCode.OK;
  }
}
