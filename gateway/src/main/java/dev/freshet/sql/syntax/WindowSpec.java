package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A window as it was written, after OVER or in a WINDOW clause.
///
/// @param base the named window that it adds to
public record WindowSpec(
    Position position,
    @Nullable Identifier base,
    List<SqlExpression> partitionBy,
    List<OrderKey> orderBy,
    @Nullable Frame frame) {
  public record Definition(Identifier name, WindowSpec window) {}

  public record Frame(Position position, boolean byRange, Bound start, Bound end) {}

  /// With no offset it is UNBOUNDED, or else the current row.
  public record Bound(Direction direction, @Nullable SqlExpression offset) {}

  public enum Direction {
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }
}
