package dev.freshet.loadtests.replicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.process.Command;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/// A replicator that runs, with its source and its copy.
record Following(SourceServer source, Replica replica, Command process) implements AutoCloseable {
  static Following start(SourceServer source, Replica replica, String... flags) throws Exception {
    Following following = new Following(source, replica, replica.start(flags));
    replica.awaitStreaming(following.process);
    return following;
  }

  void change(String statements) throws Exception {
    source.sql(replica.dataset(), statements);
  }

  /// Waits until a query of the copy gives these rows, written with `|` between values.
  void expect(String sql, String... rows) {
    eventually(
        () ->
            assertThat(replica.rows(sql).stream().map(row -> row.replace('\t', '|')))
                .as("%s%n%s", sql, process.output())
                .containsExactly(rows));
  }

  /// Its limit only turns a hang into a failure.
  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(Long.getLong("patience", 120)))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .ignoreExceptionsInstanceOf(QueryFailure.class)
        .untilAsserted(assertion);
  }

  @Override
  public void close() {
    process.kill();
    process.close();
  }
}
