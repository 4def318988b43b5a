package dev.freshet.engine.expression;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Comparisons of one column with constants, as one test of a range, so that the column is decoded
/// once. They are the commonest filter, and the first to see every row of a scan.
final class RangeCondition implements Condition {
  private static final BigDecimal LEAST = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal GREATEST = BigDecimal.valueOf(Long.MAX_VALUE);

  private final int column;
  private final List<Bound> bounds;
  private final Condition general;

  /// The bounds as inclusive longs at `scale`, which is that of the last batch.
  private int scale = -1;

  private long low;
  private long high;

  /// `column operator limit`.
  record Bound(int column, String operator, BigDecimal limit) {
    private static final Set<String> OPERATORS =
        Set.of(
            Operators.EQUAL,
            Operators.LESS,
            Operators.LESS_OR_EQUAL,
            Operators.GREATER,
            Operators.GREATER_OR_EQUAL);

    /// The bound that an expression is, if its column is held in longs.
    static Optional<Bound> of(Expr expression) {
      if (expression instanceof Call(String operator, List<Expr> operands, Type _, boolean _)
          && OPERATORS.contains(operator)
          && operands.getFirst() instanceof Column column
          && operands.getLast() instanceof Literal(Object value, Type type)
          && value != null) {
        return switch (ConstantVector.of(type, value, 1).value()) {
          case LongVector longs ->
              Optional.of(new Bound(column.id(), operator, BigDecimal.valueOf(longs.values()[0])));
          case DecimalVector decimals ->
              Optional.of(new Bound(column.id(), operator, decimals.value(0)));
          default -> Optional.empty();
        };
      }
      return Optional.empty();
    }
  }

  /// `general` is the same condition, for the batches that are not plain longs.
  RangeCondition(List<Bound> bounds, Condition general) {
    this.column = bounds.getFirst().column();
    this.bounds = bounds;
    this.general = general;
  }

  @Override
  public Selection select(Columns input, Selection rows, Allocator allocator) {

    long[] values;
    switch (input.column(column, rows, allocator).flatten(allocator)) {
      case LongVector longs when longs.nulls() == null -> {
        values = longs.values();
        rescale(0);
      }
      case DecimalVector decimals when decimals.nulls() == null && decimals.high() == null -> {
        values = decimals.low();
        rescale(decimals.scale());
      }
      default -> {
        return general.select(input, rows, allocator);
      }
    }
    if (low > high) {
      return Selection.all(0);
    }
    long[] inside = allocator.longs(rows.size());
    test(values, low, high - low, inside, rows.size());
    return rows.keep(inside, allocator);
  }

  private static void test(long[] values, long low, long span, long[] inside, int size) {
    for (int i = 0; i < size; i++) {
      long offset = values[i] - low;
      // No borrow in the unsigned `span - offset`. The compiler would not vectorize a comparison.
      inside[i] = ~((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63;
    }
  }

  private void rescale(int newScale) {
    if (newScale == scale) {
      return;
    }
    scale = newScale;
    BigDecimal from = LEAST;
    BigDecimal to = GREATEST;
    for (Bound bound : bounds) {
      BigDecimal floor = bound.limit().movePointRight(scale).setScale(0, RoundingMode.FLOOR);
      BigDecimal ceiling = bound.limit().movePointRight(scale).setScale(0, RoundingMode.CEILING);
      switch (bound.operator()) {
        case Operators.LESS -> to = to.min(ceiling.subtract(BigDecimal.ONE));
        case Operators.LESS_OR_EQUAL -> to = to.min(floor);
        case Operators.GREATER -> from = from.max(floor.add(BigDecimal.ONE));
        case Operators.GREATER_OR_EQUAL -> from = from.max(ceiling);
        default -> {
          from = from.max(ceiling);
          to = to.min(floor);
        }
      }
    }
    boolean empty = from.compareTo(to) > 0;
    low = empty ? 1 : from.longValueExact();
    high = empty ? 0 : to.longValueExact();
  }
}
