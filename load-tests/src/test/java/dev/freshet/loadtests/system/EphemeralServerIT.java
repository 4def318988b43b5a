package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.process.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EphemeralServerIT {
  @Test
  void startsWithItsScriptRunAndLeavesNoData(@TempDir Path own, @TempDir Path temporary)
      throws Exception {
    Path script =
        Files.writeString(
            own.resolve("init.sql"), "CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 7 n");
    var store =
        new Store(
            List.of("--ephemeral", "--spill-dir", own.toString()),
            Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary));

    try (Server server = Server.serve(store, List.of("--init", script.toString()))) {
      assertThat(server.client().query("SELECT n FROM d.t").onlyLong()).isEqualTo(7);
      assertThat(temporary).isNotEmptyDirectory();
    }

    assertThat(temporary).isEmptyDirectory();
  }
}
