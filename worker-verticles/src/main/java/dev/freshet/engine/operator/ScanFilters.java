package dev.freshet.engine.operator;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// A scan's conditions, in the order that has so far dropped the most rows for the time spent.
///
/// Only conditions that cannot fail move. The others come last, in the order planned, so none sees
/// a row that it was shielded from.
final class ScanFilters implements Condition {
  private static final int WINDOWS_PER_REVIEW = 16;

  /// A join's filter that lets this share by costs more than it saves.
  private static final double USELESS_PASS_RATE = 0.9;

  private final List<Measured> movable = new ArrayList<>();
  private final List<Condition> fixed;
  private long windows;

  /// `optional` conditions only save work further on, and may be left out.
  ScanFilters(List<Expr> required, List<? extends Condition> optional, Environment environment) {
    List<Expr> harmless = required.stream().filter(filter -> !Traits.mayFail(filter)).toList();
    fixed = Condition.compileEach(required.stream().filter(Traits::mayFail).toList(), environment);
    Condition.compileEach(harmless, environment)
        .forEach(condition -> movable.add(new Measured(condition, false)));
    optional.forEach(condition -> movable.add(new Measured(condition, true)));
  }

  @Override
  public Selection select(Columns input, Selection rows, Allocator allocator) {
    boolean reviewing = ++windows % WINDOWS_PER_REVIEW == 2;
    Selection kept = rows;
    for (int i = 0; i < movable.size() && kept.size() > 0; i++) {
      Measured filter = movable.get(i);
      if (reviewing || !filter.isUseless()) {
        kept = filter.select(input, kept, allocator);
      }
    }
    for (int i = 0; i < fixed.size() && kept.size() > 0; i++) {
      kept = fixed.get(i).select(input, kept, allocator);
    }
    if (reviewing) {
      movable.sort(Comparator.comparingDouble(Measured::nanosPerRowDropped));
      movable.forEach(Measured::fade);
    }
    return kept;
  }

  private static final class Measured implements Condition {
    private final Condition condition;
    private final boolean optional;
    private double nanos;
    private double rowsIn;
    private double rowsOut;

    Measured(Condition condition, boolean optional) {
      this.condition = condition;
      this.optional = optional;
    }

    @Override
    public Selection select(Columns input, Selection rows, Allocator allocator) {
      long start = System.nanoTime();
      Selection kept = condition.select(input, rows, allocator);
      nanos += (double) (System.nanoTime() - start);
      rowsIn += rows.size();
      rowsOut += kept.size();
      return kept;
    }

    boolean isUseless() {
      return optional && rowsOut > USELESS_PASS_RATE * rowsIn;
    }

    double nanosPerRowDropped() {
      return rowsIn > rowsOut ? nanos / (rowsIn - rowsOut) : Double.MAX_VALUE;
    }

    /// Lets recent windows outweigh old ones.
    void fade() {
      nanos /= 2;
      rowsIn /= 2;
      rowsOut /= 2;
    }
  }
}
