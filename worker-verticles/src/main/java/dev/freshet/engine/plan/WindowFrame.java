package dev.freshet.engine.plan;

import dev.freshet.engine.plan.Expr.Literal;
import org.jspecify.annotations.Nullable;

/// The rows of its partition that a function sees from one row.
///
/// @param byRange whether offsets are in the one ORDER BY key's values, and the current row stands
///   for all its peers
public record WindowFrame(boolean byRange, Bound start, Bound end) {
  public static final WindowFrame PARTITION = upTo(Edge.UNBOUNDED_FOLLOWING);

  /// The frame of a window that has an order and names no other.
  public static final WindowFrame RUNNING = upTo(Edge.CURRENT_ROW);

  /// In the order in which they lie.
  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /// PRECEDING and FOLLOWING have an offset, which is not negative.
  public record Bound(Edge edge, @Nullable Literal offset) {}

  public boolean coversPartition() {
    return start.edge() == Edge.UNBOUNDED_PRECEDING && end.edge() == Edge.UNBOUNDED_FOLLOWING;
  }

  private static WindowFrame upTo(Edge end) {
    return new WindowFrame(true, new Bound(Edge.UNBOUNDED_PRECEDING, null), new Bound(end, null));
  }
}
