package dev.freshet.server.writestream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.server.writestream.StreamState.Kind;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StreamStateTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  /// As a release has stored it.
  private static final String STORED =
      """
      {"tableId":"t","kind":"BUFFERED","phase":"OPEN","createdMillis":0,"changedMillis":0,"rows":9,"visible":4,
       "staged":[{"key":"data/0-0330bc09-c584-4ba5-a01c-900abcf7ce61.seg","rows":2,"bytes":1,"tombstones":0},
                 {"key":"data/7200000-0330bc09-c584-4ba5-a01c-900abcf7ce61.seg","rows":4,"bytes":1,"tombstones":0}],
       "columnIds":[0],"revision":"r"}\
      """;

  @Test
  void expiresBeforeCleanUpCanTakeItsOldestFile() {
    StreamState state = StreamState.parse("s", STORED);

    assertThat(state.hasExpired(22 * HOUR)).isFalse();
    assertThat(state.hasExpired(23 * HOUR)).isTrue();
    assertThat(state.visibleUpTo(5, 0).hasExpired(23 * HOUR)).isFalse();
  }

  @Test
  void expiresThreeDaysAfterItsLastChange() {
    StreamState state = StreamState.open("t", Kind.COMMITTED, 0).plusVisible(1, HOUR);

    assertThat(state.hasExpired(72 * HOUR)).isFalse();
    assertThat(state.hasExpired(73 * HOUR)).isTrue();
  }
}
