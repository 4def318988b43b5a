package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Expr;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The contents of a view of INFORMATION_SCHEMA, or of `__TABLES__`.
///
/// @param rows literals, which may be computed only when they are asked for
public record SystemTable(List<Field> fields, List<List<Expr>> rows) {
  /// How a query named it. What the qualifiers mean depends on the view.
  ///
  /// @param qualifiers the parts before INFORMATION_SCHEMA
  /// @param project that of a name without one
  public record Name(
      List<String> qualifiers, String view, String project, @Nullable DatasetName defaultDataset) {}
}
