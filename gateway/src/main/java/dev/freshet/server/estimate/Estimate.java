package dev.freshet.server.estimate;

/// A projection of a final value. With too little evidence, `low` and `high` are NaN.
public record Estimate(double value, double low, double high) {
  static Estimate unbounded(double value) {
    return new Estimate(value, Double.NaN, Double.NaN);
  }

  public boolean hasBounds() {
    return Double.isFinite(low) && Double.isFinite(high);
  }

  /// The estimate of `factor * x + offset`.
  Estimate scaled(double factor, double offset) {
    return new Estimate(
        factor * value + offset,
        Math.min(factor * low, factor * high) + offset,
        Math.max(factor * low, factor * high) + offset);
  }
}
