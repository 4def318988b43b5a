package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query as it was written, with the clauses that apply to its whole body.
public record SqlQuery(
    Position position,
    List<NamedQuery> with,
    boolean recursive,
    QueryBody body,
    List<OrderKey> orderBy,
    @Nullable SqlExpression limit,
    @Nullable SqlExpression offset) {

  public record NamedQuery(Identifier name, SqlQuery query) {}

  public record OrderKey(SqlExpression expression, boolean descending, boolean nullsFirst) {}

  public sealed interface QueryBody {
    Position position();
  }

  public record Parenthesized(Position position, SqlQuery query) implements QueryBody {}

  /// Two or more inputs under the same operator.
  public record SetOperation(Position position, Combination combination, List<QueryBody> inputs)
      implements QueryBody {}

  /// A set operator. Without `byName`, columns go by position.
  public record Combination(SetOperator operator, boolean distinct, @Nullable ByName byName) {}

  /// BY NAME or CORRESPONDING, and the columns that it lists, if any.
  public record ByName(NameMode mode, List<Identifier> columns) {}

  /// Which columns a set operation by name gives: all, which every input must have; those that they
  /// share; the first input's; or those of any.
  public enum NameMode {
    STRICT,
    INNER,
    LEFT,
    FULL
  }

  /// Pipe operators after either a FROM clause or a query.
  public record Piped(
      Position position, @Nullable FromItem from, @Nullable SqlQuery start, List<Pipe.Placed> pipes)
      implements QueryBody {}

  public enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  public record Select(
      Position position,
      boolean distinct,
      SelectAs as,
      List<SelectItem> items,
      @Nullable FromItem from,
      @Nullable SqlExpression where,
      @Nullable GroupBy groupBy,
      @Nullable SqlExpression having,
      @Nullable SqlExpression qualify,
      List<WindowSpec.Definition> windows)
      implements QueryBody {}

  public enum SelectAs {
    COLUMNS,
    STRUCT,
    VALUE
  }

  /// `GROUP BY ALL` lists no keys.
  ///
  /// @param sets the grouping sets, as positions in `keys`. A plain GROUP BY has one.
  public record GroupBy(boolean all, List<SqlExpression> keys, List<List<Integer>> sets) {}

  public sealed interface SelectItem {}

  public record Aliased(SqlExpression expression, @Nullable Identifier alias)
      implements SelectItem {}

  /// `*` or `source.*`.
  public record Star(
      Position position,
      @Nullable SqlExpression source,
      List<Identifier> except,
      List<Replacement> replace)
      implements SelectItem {}

  public record Replacement(SqlExpression expression, Identifier name) {}
}
