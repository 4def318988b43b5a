package dev.freshet.cli;

import dev.freshet.server.Node;
import dev.freshet.server.NodeOptions;
import dev.freshet.server.StoreOptions;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/// A node's life as a process: it starts, runs `--init`, and serves until a signal stops it.
final class Serving {
  private static final List<String> STOP_SIGNALS = List.of("TERM", "INT", "HUP");

  private Serving() {}

  /// Serves until told to stop.
  ///
  /// @param defaultStore null for a temporary one
  /// @param onReady runs once the node serves; a signal does not wait for it
  static void run(ServerFlags flags, @Nullable Path defaultStore, Consumer<Node> onReady)
      throws IOException {
    flags.log.apply();
    StoreOptions store = flags.storeOr(defaultStore);
    String init = flags.initScript();
    try (TemporaryFolder temporary = new TemporaryFolder()) {
      NodeOptions options =
          flags.nodeOptions(store == null ? new StoreOptions.Directory(temporary.path()) : store);
      Duration grace = flags.shutdownGrace();
      CompletableFuture<String> stopped = new CompletableFuture<>();
      boolean isPatient = false;
      STOP_SIGNALS.forEach(signal -> Signals.register(signal, () -> stopped.complete(signal)));
      Promise<Void> setUp = Promise.promise();
      Node node = await(Node.start(options, setUp.future()));
      try {
        Thread.startVirtualThread(
            () -> {
              try {
                runInit(node, flags, init);
                setUp.complete();
                onReady.accept(node);
              } catch (RuntimeException failure) {
                stopped.completeExceptionally(failure);
              }
            });
        isPatient = stopped.join().equals("TERM"); // Someone who presses Ctrl-C is waiting.
      } finally {
        // A second signal ends the process at once.
        STOP_SIGNALS.forEach(Signals::registerDefault);
        await(isPatient ? node.close(grace) : node.close());
      }
    }
  }

  private static void runInit(Node node, ServerFlags flags, @Nullable String script) {
    try {
      if (script != null) {
        await(node.runScript(script));
      }
    } catch (RuntimeException e) {
      FreshetException failure = FreshetException.from(e);
      throw new FreshetException(failure.reason(), flags.init + ": " + failure.getMessage(), e);
    }
  }

  static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
