package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.SqlType.FieldDefinition;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A CREATE or DROP of a schema, a table or a view.
public sealed interface Definition extends Statement {
  /// The name of CREATE TEMP TABLE is given the qualifier that says so.
  default boolean createsTemporaryTable() {
    return (this instanceof CreateTable create && create.name().isTemporary())
        || (this instanceof CopyTable copy && copy.name().isTemporary());
  }

  record CreateSchema(Position position, Path name, IfExists ifExists, List<Option> options)
      implements Definition {}

  /// `keys` includes those written beside a column.
  record CreateTable(
      Position position,
      Path name,
      IfExists ifExists,
      List<ColumnDefinition> columns,
      List<TableKey> keys,
      @Nullable Path like,
      @Nullable SqlExpression partitionBy,
      List<Identifier> clusterBy,
      List<Option> options,
      @Nullable SqlQuery query)
      implements Definition {}

  /// `kind` is for CLONE, and COPY has none.
  record CopyTable(
      Position position,
      Path name,
      IfExists ifExists,
      Path source,
      List<Option> options,
      Origin.@Nullable Kind kind,
      @Nullable SqlExpression asOf)
      implements Definition {}

  /// `sql` is the query's own text, which is what a view stores.
  record CreateView(
      Position position,
      Path name,
      IfExists ifExists,
      List<Identifier> columns,
      List<Option> options,
      SqlQuery query,
      String sql,
      @Nullable Materialized materialized)
      implements Definition {}

  record Materialized(@Nullable SqlExpression partitionBy, List<Identifier> clusterBy) {}

  record DropSchema(Position position, Path name, boolean ifExists, boolean cascade)
      implements Definition {}

  record DropTable(Position position, Path name, Entity.Kind kind, boolean ifExists)
      implements Definition {}

  record ColumnDefinition(FieldDefinition field, @Nullable ColumnDefault defaultValue) {}

  /// `sql` is the expression's own text, which is what a column stores.
  record ColumnDefault(SqlExpression expression, String sql) {}

  sealed interface TableKey {
    Position position();
  }

  record PrimaryKey(Position position, List<Identifier> columns) implements TableKey {}

  record ForeignKey(
      Position position,
      @Nullable Identifier name,
      List<Identifier> columns,
      Path table,
      List<Identifier> referenced)
      implements TableKey {}

  /// What CREATE does when the name is taken.
  enum IfExists {
    FAIL,
    REPLACE,
    SKIP
  }
}
