package dev.freshet.server.session;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.server.access.User;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The bounds on a gateway's sessions.
class SessionsTest {
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private Sessions sessions;

  @BeforeEach
  void open(@TempDir Path store) {
    sessions = new Sessions(new Catalog(new DirectoryStore(store), () -> now, Runnable::run));
  }

  @Test
  void aSessionRunsOneQueryAtATimeAndEndsWhenIdle() {
    try (Sessions.Lease _ = lease("a", true)) {
      assertThatThrownBy(() -> lease("a", false)).hasMessageContaining("is running another query");
    }
    now = now.plus(Sessions.MAX_IDLE);
    lease("a", false).close();
    now = now.plus(Sessions.MAX_IDLE).plusSeconds(1);
    assertThatThrownBy(() -> lease("a", false)).hasMessageContaining("has ended");
  }

  @Test
  void theLongestIdleMakesRoom() {
    for (int i = 0; i <= Sessions.MAX_SESSIONS; i++) {
      lease("s" + i, true).close();
    }
    lease("s1", false).close();
    assertThatThrownBy(() -> lease("s0", false)).hasMessageContaining("has ended");
  }

  private Sessions.Lease lease(String id, boolean isNew) {
    return sessions.lease(User.ANONYMOUS, "local", new Sessions.Choice(id, isNew), false);
  }
}
