package dev.freshet.loadtests.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// One figure, read once a period. It is flat unless its median over the last third of the run is
/// above that over the middle third by more than noise. The first third is for caches to fill.
final class Gauge {
  final String name;
  private final double factor;
  private final double slack;
  private final List<Double> readings = new ArrayList<>();

  /// Noise may multiply the figure by `factor`, and then add `slack`.
  Gauge(String name, double factor, double slack) {
    this.name = name;
    this.factor = factor;
    this.slack = slack;
  }

  /// Keeps a reading, and gives it as a table shows it.
  String add(double reading) {
    readings.add(reading);
    return String.format(Locale.ROOT, "%.1f", reading).replaceFirst("\\.0$", "");
  }

  boolean isFlat() {
    return ofThird(2) <= allowed();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s %s: %.1f, then %.1f, where up to %.1f is flat",
        name,
        isFlat() ? "is flat" : "GREW",
        ofThird(1),
        ofThird(2),
        allowed());
  }

  private double allowed() {
    return (ofThird(1) * factor) + slack;
  }

  private double ofThird(int third) {
    return median(readings.subList(readings.size() * third / 3, readings.size() * (third + 1) / 3));
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
