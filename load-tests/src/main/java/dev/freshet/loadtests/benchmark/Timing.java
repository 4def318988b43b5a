package dev.freshet.loadtests.benchmark;

import dev.freshet.loadtests.benchmark.Contest.Round;
import java.util.List;
import java.util.function.ToLongFunction;

/// A query's median time on each engine.
public record Timing(double freshetMillis, double duckDbMillis) {
  public static Timing of(List<Round> rounds) {
    return new Timing(
        medianMillis(rounds, Round::freshetNanos), medianMillis(rounds, Round::duckDbNanos));
  }

  static Timing geometricMean(List<Timing> timings) {
    return new Timing(
        geometricMean(timings.stream().mapToDouble(Timing::freshetMillis).toArray()),
        geometricMean(timings.stream().mapToDouble(Timing::duckDbMillis).toArray()));
  }

  private static double geometricMean(double[] values) {
    double logarithms = 0;
    for (double value : values) {
      logarithms += Math.log(value);
    }
    return Math.exp(logarithms / values.length);
  }

  double ratio() {
    return freshetMillis / duckDbMillis;
  }

  public static <T> double medianMillis(List<T> rounds, ToLongFunction<T> time) {
    long[] nanos = rounds.stream().mapToLong(time).sorted().toArray();
    return (nanos[(nanos.length - 1) / 2] + nanos[nanos.length / 2]) / 2e6;
  }
}
