package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that moves rows between files and tables.
public sealed interface Transfer extends Statement {
  /// `table` has the clauses that LOAD DATA shares with CREATE TABLE.
  ///
  /// @param partitionBy the text of the PARTITION BY expression, which is bound once the columns
  ///   are known
  record Load(
      Position position,
      boolean overwrite,
      Definition.CreateTable table,
      @Nullable String partitionBy,
      List<Option> files)
      implements Transfer {}

  record Export(Position position, List<Option> options, SqlQuery query) implements Transfer {}
}
