package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.SqlType.FieldDefinition;
import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One statement of a script, as it was written.
public sealed interface Statement {
  Position position();

  record QueryStatement(Position position, SqlQuery query) implements Statement {}

  record Explain(Position position, boolean analyze, Statement statement) implements Statement {}

  /// No `columns` means all of them.
  record InsertValues(Position position, Path table, List<Identifier> columns, List<Row> rows)
      implements Statement {}

  record Row(Position position, List<SqlExpression> values) {}

  record InsertQuery(Position position, Path table, List<Identifier> columns, SqlQuery query)
      implements Statement {}

  record CreateSchema(Position position, Path name, IfExists ifExists, List<Option> options)
      implements Statement {}

  record CreateTable(
      Position position,
      Path name,
      IfExists ifExists,
      List<FieldDefinition> columns,
      @Nullable SqlExpression partitionBy,
      List<Identifier> clusterBy,
      List<Option> options,
      @Nullable SqlQuery query)
      implements Statement {}

  /// `sql` is the query's own text, which is what a view stores.
  record CreateView(
      Position position,
      Path name,
      IfExists ifExists,
      List<Identifier> columns,
      List<Option> options,
      SqlQuery query,
      String sql)
      implements Statement {}

  record DropSchema(Position position, Path name, boolean ifExists, boolean cascade)
      implements Statement {}

  record DropTable(Position position, Path name, boolean view, boolean ifExists)
      implements Statement {}

  /// What CREATE does when the name is taken.
  enum IfExists {
    FAIL,
    REPLACE,
    SKIP
  }
}
