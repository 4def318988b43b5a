package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query as it was written, with the clauses that apply to its whole body.
public record SqlQuery(
    Position position,
    List<NamedQuery> with,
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
  public record SetOperation(
      Position position, SetOperator operator, boolean distinct, List<QueryBody> inputs)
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
      @Nullable SqlExpression having)
      implements QueryBody {}

  public enum SelectAs {
    COLUMNS,
    STRUCT,
    VALUE
  }

  /// `GROUP BY ALL` lists no keys.
  public record GroupBy(List<SqlExpression> keys) {
    public boolean all() {
      return keys.isEmpty();
    }
  }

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
