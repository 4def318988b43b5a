package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.limit.Probe;
import dev.freshet.loadtests.process.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsIT {
  @Test
  void inputPastEachLimitIsRefusedAndTheNextQueryWorks(@TempDir Path store) throws Exception {
    try (Server server = Server.serve(store, Probe.FLAGS)) {
      for (Probe probe : Probe.all()) {
        assertThat(probe.run(server.client()).message()).as(probe.name()).contains(probe.refusal());
      }
      assertThat(server.process().output()).doesNotContain("OutOfMemoryError");
    }
  }
}
