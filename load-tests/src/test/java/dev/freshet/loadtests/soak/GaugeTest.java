package dev.freshet.loadtests.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class GaugeTest {
  @Test
  void warmingUpAndOneSpikeAreFlatButASteadyClimbIsNot() {
    assertThat(isFlat(10, 30, 50, 60, 61, 60, 61, 200, 62)).isTrue();
    assertThat(isFlat(50, 53, 56, 59, 62, 65, 68, 71, 74)).isFalse();
  }

  private static boolean isFlat(double... readings) {
    Gauge gauge = new Gauge("Heap", 1.05, 3);
    DoubleStream.of(readings).forEach(gauge::add);
    return gauge.isFlat();
  }
}
