package dev.freshet.server.estimate;

/// Estimates the ratio of two totals from a sample of units, each with a share `y` of the one and
/// `x` of the other. A unit that joins several splits varies as much as they do together.
final class Ratio {
  /// Below this share of the squares themselves, a variance is rounding error.
  private static final double NOISE = 1e-12;

  private double y;
  private double x;
  private double yy;
  private double xy;
  private double xx;

  void add(double unitY, double unitX, int splits) {
    y += unitY;
    x += unitX;
    yy += unitY * unitY / splits;
    xy += unitX * unitY / splits;
    xx += unitX * unitX / splits;
  }

  /// The same `y`s over another's `x`s, which include those of units that had no `y`.
  Ratio over(Ratio everyUnit) {
    Ratio both = new Ratio();
    both.y = y;
    both.yy = yy;
    both.xy = xy;
    both.x = everyUnit.x;
    both.xx = everyUnit.xx;
    return both;
  }

  double numerator() {
    return y;
  }

  double denominator() {
    return x;
  }

  double value() {
    return y / x;
  }

  /// The standard error of [#value] in an endless population, or NaN if the units do not vary.
  double standardError(int units, int splits) {
    double residual = yy - 2 * value() * xy + value() * value() * xx;
    return residual > NOISE * yy ? Math.sqrt(splits * residual / (units - 1)) / x : Double.NaN;
  }
}
