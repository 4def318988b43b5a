package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.changes.Crashes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashesIT {
  private final Crashes crashes = new Crashes(1, System.out);

  @Test
  void killsLoseNoAcknowledgedChangeAndReviveNoDeletedRow(@TempDir Path store) throws Exception {
    assertThat(crashes.killServer(store, 8)).isEmpty();
  }

  @Test
  void anotherWorkerTakesOverFromAKilledOwner(@TempDir Path store) throws Exception {
    assertThat(crashes.loseOwner(store, 1)).isEmpty();
  }
}
