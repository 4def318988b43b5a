package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query as the construct around it sees it. The relation may have more columns than these.
///
/// @param valueTable whether each row is one value, as from SELECT AS STRUCT
/// @param order the order that the rows are known to have, in columns of the relation
record BoundQuery(
    Relation relation, List<Output> outputs, boolean valueTable, List<Ordering> order) {
  /// A result column. `value` equals it, but is still a literal where the query wrote one, so that
  /// a UNION or an INSERT can convert it as such. An anonymous column has the empty name.
  record Output(String name, Column column, Typed value) {
    static Output of(String name, Column column) {
      return new Output(name, column, new Typed.Fixed(column));
    }
  }

  /// A column to order by.
  record Ordering(Column column, boolean descending, boolean nullsFirst) {
    SortKey at(int position) {
      return new SortKey(position, descending, nullsFirst);
    }
  }

  List<Column> columns() {
    return outputs.stream().map(Output::column).toList();
  }

  /// The scope of a FROM item that is this query.
  Scope scope(Scope outer, @Nullable Identifier alias) {
    return valueTable
        ? outer.valueTable(outputs.getFirst().column(), alias)
        : outer.table(outputs.stream().map(o -> new Named(o.name(), o.column())).toList(), alias);
  }
}
