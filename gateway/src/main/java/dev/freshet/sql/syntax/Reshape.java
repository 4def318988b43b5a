package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.SqlQuery.Aliased;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// PIVOT or UNPIVOT, as it was written.
public sealed interface Reshape {
  record Pivot(List<Aliased> aggregates, SqlExpression key, List<Aliased> values)
      implements Reshape {}

  /// `values` and `label` name the new columns.
  record Unpivot(
      boolean includeNulls, List<Identifier> values, Identifier label, List<ColumnSet> sets)
      implements Reshape {}

  /// The columns that become one row.
  record ColumnSet(List<Identifier> columns, @Nullable SqlExpression label) {}
}
