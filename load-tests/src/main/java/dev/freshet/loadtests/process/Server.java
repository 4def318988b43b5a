package dev.freshet.loadtests.process;

import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// A serving process, on a free loopback port.
public record Server(Command process, Client client) implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)\\D");

  /// Starts `freshet serve`, and waits until it is ready.
  public static Server serve(Path store, List<String> flags)
      throws IOException, InterruptedException {
    return serve(Store.directory(store), flags);
  }

  public static Server serve(Store store, List<String> flags)
      throws IOException, InterruptedException {
    return start("serve", store, flags);
  }

  /// Starts `freshet demo`, and waits until it is ready.
  public static Server demo(Path store, String... flags) throws IOException, InterruptedException {
    return start("demo", Store.directory(store), List.of(flags));
  }

  private static Server start(String command, Store store, List<String> flags)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(command, "--port", "0"));
    arguments.addAll(store.flags());
    arguments.addAll(flags);
    return onceReady(Command.start(arguments, store.environment()));
  }

  /// Waits until a process prints its address.
  public static Server onceReady(Command process) throws IOException, InterruptedException {
    try {
      return new Server(process, new Client(URI.create(process.awaitOutput(ADDRESS))));
    } catch (IOException | InterruptedException e) {
      process.close();
      throw e;
    }
  }

  @Override
  public void close() {
    client.close();
    process.close();
  }
}
