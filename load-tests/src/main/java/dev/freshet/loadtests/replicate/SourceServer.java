package dev.freshet.loadtests.replicate;

import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;

/// A database server on a free loopback port, driven through its own command-line client.
public interface SourceServer extends AutoCloseable {
  /// The address of one of its databases, for `freshet replicate`.
  String url(String database);

  /// Runs statements, and gives their rows with tabs between values.
  List<String> sql(String database, String statements) throws IOException, InterruptedException;

  /// Ends it with no chance to clean up, and starts it again.
  void crashAndRestart() throws IOException, InterruptedException;

  @Override
  void close() throws IOException;

  /// Runs a program to its end, and gives its lines.
  static List<String> run(List<String> line) throws IOException, InterruptedException {
    try (Command command = Command.program(line)) {
      command.awaitSuccess();
      return command.output().lines().toList();
    }
  }

  /// Waits until a server that is starting answers a query.
  static void await(Callable<?> query, Command process) throws IOException, InterruptedException {
    for (int attempts = 0; attempts < 1200; attempts++) {
      try {
        query.call();
        return;
      } catch (Exception _) {
        Thread.sleep(100);
      }
    }
    throw new IOException("The server did not start: " + process.output());
  }
}
