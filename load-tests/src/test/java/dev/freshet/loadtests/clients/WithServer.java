package dev.freshet.loadtests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.process.Store;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Gives the tests of Google's clients one server to share, and runs programs against it.
abstract class WithServer {
  private static final String DOCUMENTED_ADDRESS = "http://127.0.0.1:9050";

  /// Turns off the clients' metadata look-ups, usage reports and update checks.
  private static final Map<String, String> OFFLINE =
      Map.of(
          "NO_GCE_CHECK", "true",
          "METADATA_SERVER_DETECTION", "none",
          "CLOUDSDK_CORE_CHECK_GCE_METADATA", "false",
          "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING", "true",
          "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "true",
          "no_proxy", "127.0.0.1");

  static Server server;

  @RegisterExtension
  static final BeforeAllCallback START =
      context ->
          server =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.GLOBAL)
                  .computeIfAbsent(WithServer.class, _ -> start(), Server.class);

  private static Server start() {
    try {
      return Server.serve(new Store(List.of("--ephemeral"), Map.of()), List.of());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static URI address() {
    return server.client().address();
  }

  /// The first block of code in this language under a heading of clients.md, aimed at the server.
  static String snippet(String heading, String language) throws IOException {
    Matcher block =
        Pattern.compile("(?s)\n## " + Pattern.quote(heading) + "\n.*?```" + language + "\n(.*?)```")
            .matcher(Files.readString(Checkout.page("clients.md")));
    assertThat(block.find()).as("A %s block under %s", language, heading).isTrue();
    return block.group(1).replace(DOCUMENTED_ADDRESS, address().toString());
  }

  /// A file of a client that `.ci/run` installs.
  static Path installed(String path) {
    Path file = Checkout.dataFolder().resolve(path).toAbsolutePath();
    assertThat(file).as("A client that .ci/run installs").exists();
    return file;
  }

  /// Runs a program that must succeed, with `home` as its home and folder, and gives its output.
  static String run(Path home, Map<String, String> environment, Object... line) throws Exception {
    Map<String, String> all = new HashMap<>(OFFLINE);
    all.putAll(environment);
    all.put("HOME", home.toString());
    List<String> words = new ArrayList<>(List.of("sh", "-c", "cd && exec \"$@\"", "sh"));
    List.of(line).forEach(word -> words.add(word.toString()));
    try (Command program = Command.program(words, all)) {
      program.awaitSuccess();
      return program.output();
    }
  }
}
