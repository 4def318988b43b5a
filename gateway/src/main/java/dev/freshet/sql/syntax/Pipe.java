package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.SqlQuery.Combination;
import dev.freshet.sql.syntax.SqlQuery.GroupBy;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An operator after `|>`, as it was written.
public sealed interface Pipe {
  /// An operator and its place.
  record Placed(Position position, Pipe operator) {}

  /// Has no clause but its list and its windows.
  record Select(SqlQuery.Select select) implements Pipe {}

  record Extend(List<SelectItem> items, List<WindowSpec.Definition> windows) implements Pipe {}

  record Assign(List<Replacement> values) implements Pipe {}

  record Drop(List<Identifier> columns) implements Pipe {}

  record Rename(List<Identifier> columns, List<Identifier> names) implements Pipe {}

  record As(Identifier alias) implements Pipe {}

  record Where(SqlExpression condition) implements Pipe {}

  /// Gives the keys, then the aggregates.
  ///
  /// @param keyNames for each of the keys of `groupBy`, its alias
  /// @param keyOrder the order of the result, whose expressions are the very objects of those keys
  /// @param aggregateOrder what orders it next, whose expressions are those of `aggregates`
  record Aggregate(
      List<SelectItem> aggregates,
      GroupBy groupBy,
      List<SqlQuery.Aliased> keyNames,
      List<OrderKey> keyOrder,
      List<OrderKey> aggregateOrder)
      implements Pipe {}

  record Distinct() implements Pipe {}

  record OrderBy(List<OrderKey> keys) implements Pipe {}

  record Limit(SqlExpression count, @Nullable SqlExpression offset) implements Pipe {}

  record Combine(Combination combination, List<SqlQuery> others) implements Pipe {}

  /// The join's left side is [FromItem.PipeInput].
  record Join(FromItem.JoinItem join) implements Pipe {}

  record With(List<SqlQuery.NamedQuery> queries, boolean recursive) implements Pipe {}

  record Sample(SqlExpression percent) implements Pipe {}

  record Reshaping(Reshape reshape, @Nullable Identifier alias) implements Pipe {}
}
