package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.error.FreshetException;

/// SUM and AVG of FLOAT64.
///
/// The state is the count, the sum of the ordinary values, and the sum of the huge and non-finite
/// ones, scaled down. So no sum overflows on the way, and an overflow at the end can be told from
/// an infinite input.
final class FloatSum extends FloatAccumulator {
  private static final double HUGE = 0x1p900;
  private static final double HUGE_SCALE = 0x1p128;

  private final boolean average;

  FloatSum(boolean average) {
    super(1);
    this.average = average;
  }

  @Override
  void addDoubles(Groups groups, double[] values) {
    int rows = groups.rows();
    if (groups.count() == 1) {
      double sum = sum(values, rows);
      if (Math.abs(sum) < HUGE) {
        mergeState(0, rows, sum, 0);
        return;
      }
    }
    int[] ids = groups.ids();
    for (int row = 0; row < rows; row++) {
      int cell = ids[row] * WIDTH;
      cells[cell]++;
      if (Math.abs(values[row]) < HUGE) {
        cells[cell + 1] += values[row];
      } else {
        cells[cell + 2] += values[row] / HUGE_SCALE;
      }
    }
  }

  /// Adds four values among themselves first, so that fewer additions wait for the one before.
  private static double sum(double[] values, int rows) {
    double sum = 0;
    int row = 0;
    for (; row < rows - 3; row += 4) {
      sum += (values[row] + values[row + 1]) + (values[row + 2] + values[row + 3]);
    }
    for (; row < rows; row++) {
      sum += values[row];
    }
    return sum;
  }

  @Override
  void mergeState(int cell, double count, double ordinary, double huge) {
    cells[cell] += count;
    cells[cell + 1] += ordinary;
    cells[cell + 2] += huge;
  }

  @Override
  double finish(double count, double ordinary, double huge) {
    double divisor = average ? count : 1;
    double result = ordinary / divisor + huge / divisor * HUGE_SCALE;
    if (Double.isInfinite(result) && Double.isFinite(huge)) {
      throw FreshetException.invalidQuery("double overflow: SUM is beyond the range of FLOAT64");
    }
    return result;
  }
}
