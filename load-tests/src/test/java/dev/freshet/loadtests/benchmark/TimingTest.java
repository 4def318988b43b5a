package dev.freshet.loadtests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.freshet.loadtests.benchmark.Contest.Round;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TimingTest {
  @Test
  void takesEachEnginesOwnMedian() {
    assertThat(Timing.of(List.of(round(900, 2), round(1, 7), round(3, 4))))
        .isEqualTo(new Timing(3, 4));
    assertThat(Timing.of(List.of(round(1, 2), round(2, 8)))).isEqualTo(new Timing(1.5, 5));
  }

  @Test
  void theMeansRatioIsTheGeometricMeanOfTheRatios() {
    Timing mean = Timing.geometricMean(List.of(new Timing(80, 10), new Timing(500, 1000)));
    assertThat(mean.ratio()).isCloseTo(2, within(1e-9));
  }

  private static Round round(long freshetMillis, long duckDbMillis) {
    return new Round(null, freshetMillis * 1_000_000, duckDbMillis * 1_000_000, Optional.empty());
  }
}
