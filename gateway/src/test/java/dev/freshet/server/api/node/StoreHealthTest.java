package dev.freshet.server.api.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StoreHealthTest {
  @Test
  void aStoreThatHangsIsReportedAndHoldsOneThread() {
    var answered = new CompletableFuture<Boolean>();
    var probes = new AtomicInteger();
    var health =
        new StoreHealth(
            () -> {
              probes.incrementAndGet();
              answered.join();
            },
            Duration.ofMillis(100));

    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> health.fault().join().isPresent() && probes.get() > 0);
    for (int i = 0; i < 10; i++) {
      assertThat(health.fault().join().orElseThrow()).contains("takes over 100 ms");
    }
    assertThat(probes).hasValue(1);

    answered.complete(true);
    await().atMost(Duration.ofMinutes(1)).until(() -> health.fault().join().isEmpty());
  }
}
