package dev.freshet.server.estimate;

import dev.freshet.engine.function.aggregate.Totals;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The deltas that count as evidence, summed by group and measure.
final class Sample {
  private static final int LEAST_UNITS_FOR_BOUNDS = 10;
  private static final double NORMAL_975 = 1.959964;

  private final List<Measure> measures;
  private final double allRows;
  private final Ratio everyUnit = new Ratio();
  private final List<Cell[]> groups = new ArrayList<>();
  private final BitSet splits = new BitSet();
  private int units;

  /// One delta: `totals` has, for each of its groups, the totals of each measure.
  record Unit(List<Integer> splits, double rows, Map<Integer, Totals[]> totals) {}

  private static final class Cell {
    final Ratio ratio = new Ratio();
    int units;
  }

  Sample(List<Measure> measures, double allRows) {
    this.measures = measures;
    this.allRows = allRows;
  }

  void add(Unit unit) {
    int size = unit.splits().size();
    units++;
    unit.splits().forEach(splits::set);
    everyUnit.add(0, unit.rows(), size);
    unit.totals()
        .forEach(
            (group, totals) -> {
              for (int i = 0; i < totals.length; i++) {
                Cell cell = cells(group)[i];
                double x = measures.get(i).isAverage() ? totals[i].count() : unit.rows();
                cell.ratio.add(totals[i].sum(), x, size);
                cell.units += totals[i].count() > 0 ? 1 : 0;
              }
            });
  }

  private Cell[] cells(int group) {
    while (groups.size() <= group) {
      groups.add(measures.stream().map(_ -> new Cell()).toArray(Cell[]::new));
    }
    return groups.get(group);
  }

  BitSet splits() {
    return splits;
  }

  boolean mayGiveBounds() {
    return units >= LEAST_UNITS_FOR_BOUNDS;
  }

  /// The sum, over the groups, of the size of a measure's total.
  double magnitude(int measure) {
    return groups.stream().mapToDouble(cells -> Math.abs(cells[measure].ratio.numerator())).sum();
  }

  /// Nothing if the sample has no value for this cell. It has bounds only with an `allowance`.
  @Nullable Estimate estimate(int group, int measure, @Nullable Allowance allowance) {
    Cell cell = cells(group)[measure];
    boolean average = measures.get(measure).isAverage();
    Ratio ratio = average ? cell.ratio : cell.ratio.over(everyUnit);
    double scale = average ? 1 : allRows;
    double value = scale * ratio.value();
    if (cell.units == 0 || !Double.isFinite(value)) {
      return null;
    }
    if (allowance == null || cell.units < LEAST_UNITS_FOR_BOUNDS) {
      return Estimate.unbounded(value);
    }
    double shareRead = everyUnit.denominator() / allRows;
    double error =
        scale
            * studentsT(cell.units - 1)
            * ratio.standardError(units, splits.cardinality())
            * Math.sqrt(Math.max(0, 1 - shareRead));
    double perValue = average ? shareRead / ratio.denominator() : 1;
    double low = value - error - perValue * allowance.below(ratio.numerator());
    double high = value + error + perValue * allowance.above(ratio.numerator());
    return new Estimate(value, measures.get(measure).isCount() ? Math.max(0, low) : low, high);
  }

  /// The 97.5th percentile, by Cornish and Fisher's series: right to 0.002 from nine degrees on.
  private static double studentsT(int degrees) {
    double z = NORMAL_975;
    double z3 = z * z * z;
    return z
        + (z3 + z) / (4.0 * degrees)
        + (5 * z3 * z * z + 16 * z3 + 3 * z) / (96.0 * degrees * degrees);
  }
}
