package dev.freshet.server.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.Totals;
import dev.freshet.storage.type.ScalarType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SampleTest {
  private static final Measure SUM = measure("sum");
  private static final Measure AVG = measure("avg");
  private static final Allowance NOTHING = new Allowance(0, 0, 0, 0, 1);

  private static Measure measure(String function) {
    return new Measure(
        0, Aggregation.of(function, List.of(ScalarType.INT64), ScalarType.INT64), Trace.LOST);
  }

  /// Splits of 100 rows, out of 4,000 rows, whose sums are 1, 2, 3... over 50 values each.
  private static Sample sample(int units) {
    Sample sample = new Sample(List.of(SUM, AVG), 4000);
    for (int i = 0; i < units; i++) {
      Totals totals = new Totals(i + 1, 50);
      sample.add(new Sample.Unit(List.of(i), 100, Map.of(0, new Totals[] {totals, totals})));
    }
    return sample;
  }

  @Test
  void boundsAreStudentsWithTheFinitePopulationsCorrection() {
    double error = 2.262 * Math.sqrt(55.0 / 6 / 10 * 0.75);

    Estimate sum = sample(10).estimate(0, 0, NOTHING);
    Estimate average = sample(10).estimate(0, 1, NOTHING);

    assertThat(sum.value()).isCloseTo(220, within(1e-9));
    assertThat(sum.high() - 220).isCloseTo(40 * error, within(0.2));
    assertThat(average.value()).isCloseTo(0.11, within(1e-9));
    assertThat(0.11 - average.low()).isCloseTo(error / 50, within(1e-4));
  }

  @Test
  void nineUnitsGiveAValueAndNoBounds() {
    assertThat(sample(9).estimate(0, 0, NOTHING)).isEqualTo(Estimate.unbounded(200));
    assertThat(sample(9).estimate(1, 0, NOTHING)).isNull();
  }

  @Test
  void unreadExtremesWidenASumWholeAndAnAverageByItsCount() {
    Allowance allowance = new Allowance(-7, 1000, 0, 600, 110);

    Estimate sum = sample(10).estimate(0, 0, allowance);
    Estimate plain = sample(10).estimate(0, 0, NOTHING);

    assertThat(sum.high() - plain.high()).isCloseTo(1000 + 300, within(1e-9));
    assertThat(plain.low() - sum.low()).isCloseTo(7, within(1e-9));
    assertThat(
            sample(10).estimate(0, 1, allowance).high() - sample(10).estimate(0, 1, NOTHING).high())
        .isCloseTo(1300.0 / 2000, within(1e-9));
  }
}
