package dev.freshet.replicate.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredStateTest {
  /// As a release has stored it in a position.
  private static final String STORED =
      """
      {"id":"i","source":"s","serial":1,"reportedMillis":2,"deadLetters":3,
       "progress":{"position":4,"split":{"transaction":5,"events":{"t":6}},"sequence":7,"server":"v"},
       "report":{"phase":"STREAMING","detail":"d","position":"0/4","lagMillis":8,"rowsPerSecond":9.5,"retainedBytes":10}}
      """;

  @Test
  void aReleasedStateIsRead() {
    var progress = new StreamState.Progress(4, new StreamState.Split(5, Map.of("t", 6L)), 7, "v");
    var report = new StreamState.Report(StreamState.Phase.STREAMING, "d", "0/4", 8L, 9.5, 10L);
    assertThat(Json.read(STORED, StreamState.class))
        .isEqualTo(new StreamState("i", "s", 1, 2, 3, progress, report));
  }
}
