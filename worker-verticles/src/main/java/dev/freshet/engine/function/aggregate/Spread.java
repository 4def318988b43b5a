package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.error.FreshetException;

/// Variance and standard deviation, by Welford's method, which a large mean does not upset.
///
/// The state is the count, the mean, and the sum of squared distances from the mean.
final class Spread extends FloatAccumulator {
  private final boolean sample;
  private final boolean root;

  Spread(boolean sample, boolean root) {
    super(sample ? 2 : 1);
    this.sample = sample;
    this.root = root;
  }

  @Override
  void addDoubles(Groups groups, double[] values) {
    int[] ids = groups.ids();
    for (int row = 0; row < groups.rows(); row++) {
      int cell = ids[row] * WIDTH;
      double distance = values[row] - cells[cell + 1];
      cells[cell + 1] += distance / ++cells[cell];
      cells[cell + 2] += distance * (values[row] - cells[cell + 1]);
    }
  }

  @Override
  void mergeState(int cell, double count, double mean, double squares) {
    double distance = mean - cells[cell + 1];
    double shift = distance * (count / (cells[cell] + count));
    cells[cell + 2] += squares + distance * (shift * cells[cell]);
    cells[cell + 1] += shift;
    cells[cell] += count;
  }

  @Override
  double finish(double count, double mean, double squares) {
    if (Double.isInfinite(squares)) { // An infinite input gives NaN.
      throw FreshetException.invalidQuery(
          "double overflow: the variance is beyond the range of FLOAT64");
    }
    double variance = squares / (sample ? count - 1 : count);
    return root ? Math.sqrt(variance) : variance;
  }
}
