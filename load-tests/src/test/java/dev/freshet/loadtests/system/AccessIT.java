package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// An operator opens a server to a colleague, who uses the commands and the console.
class AccessIT {
  private Server server;

  @Test
  void aTokenWorksInCommandsAndTheConsoleUntilItIsRevoked(@TempDir Path folder) throws Exception {
    Path tokenFile = folder.resolve("admin.token");
    Path init = Files.writeString(folder.resolve("init.sql"), "CREATE SCHEMA uploads");
    server =
        Server.serve(
            folder.resolve("store"),
            List.of("--admin-token-file", tokenFile.toString(), "--init", init.toString()));
    try (var _ = server;
        var console = new ConsolePage()) {
      String admin = Files.readString(tokenFile);
      String ada = freshet(admin, 0, "token", "create", "ada@x.test");
      freshet(admin, 0, "role", "set", "ada@x.test", "writer", "--dataset", "uploads");
      Path file = Files.writeString(folder.resolve("a.csv"), "n\n1\n");
      freshet(ada, 0, "load", "uploads.a", file.toString());
      assertThat(freshet(ada, 1, "token", "list")).contains("needs the role admin");

      console.open(server.client().address().toString());
      console.find("input[type=password]").fill("wrong");
      console.press("Sign in");
      console.await("[role=alert]", "the token is unknown");
      console.find("input[type=password]").fill(ada);
      console.press("Sign in");
      console.run("SELECT SESSION_USER() AS who FROM uploads.a");
      assertThat(console.awaitEnd()).isEqualTo("done");
      assertThat(console.rows()).containsExactly(List.of("ada@x.test"));
      console.drop("b.csv", "n\n2\n");
      console.press("Load");
      console.await("h2", "uploads.b");

      freshet(admin, 0, "token", "revoke", freshet(admin, 0, "token", "list").split("\t", -1)[0]);
      console.reload();
      console.await("button", "Sign in");
      assertThat(console.problems()).isEmpty();
    }
  }

  private String freshet(String token, int status, String... arguments) throws Exception {
    List<String> line = new ArrayList<>(List.of(Checkout.launcher().toString()));
    line.addAll(List.of(arguments));
    Map<String, String> environment =
        Map.of("FRESHET_TOKEN", token, "FRESHET_URL", server.client().address().toString());
    try (Command command = Command.program(line, environment)) {
      assertThat(command.awaitExit()).as(command.output()).isEqualTo(status);
      return command.output().strip();
    }
  }
}
