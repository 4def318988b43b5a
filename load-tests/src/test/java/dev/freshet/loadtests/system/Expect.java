package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Cluster;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/// Waits for states that a server reaches in its own time.
final class Expect {
  static final String CHARGED_BYTES = "freshet_memory_charged_bytes";
  static final String RUNNING_QUERIES = "freshet_queries_running";
  static final String SPLITS_SCANNED = "freshet_splits_scanned_total";
  static final String ROWS_SCANNED = "freshet_rows_scanned_total";

  private Expect() {}

  /// Its limit only turns a hang into a failure.
  static ConditionFactory eventually() {
    return Awaitility.await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(20));
  }

  /// No query is running, and no memory is charged.
  static void idle(Client server) {
    eventually()
        .untilAsserted(
            () -> {
              assertThat(server.metric(RUNNING_QUERIES)).as(RUNNING_QUERIES).isZero();
              assertThat(server.metric(CHARGED_BYTES)).as(CHARGED_BYTES).isZero();
            });
  }

  static void idle(Cluster cluster) {
    cluster.servers().forEach(server -> idle(server.client()));
  }
}
