package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.Definition.ColumnDefault;
import dev.freshet.sql.syntax.Definition.ColumnDefinition;
import dev.freshet.sql.syntax.Definition.TableKey;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A change to a schema, a table or a view that exists.
public sealed interface Alteration extends Statement {
  record AlterSchema(Position position, Path name, boolean ifExists, List<Option> options)
      implements Alteration {}

  record AlterTable(
      Position position, Path name, Entity.Kind kind, boolean ifExists, List<Action> actions)
      implements Alteration {}

  record Optimize(Position position, Path table) implements Alteration {}

  sealed interface Action {}

  record SetOptions(List<Option> options) implements Action {}

  record RenameTo(Path name) implements Action {}

  record AddColumn(ColumnDefinition column, boolean ifNotExists) implements Action {}

  record AlterColumn(Identifier name, boolean ifExists, ColumnChange change) implements Action {}

  record AddKey(TableKey key, boolean ifNotExists) implements Action {}

  record DropPrimaryKey(boolean ifExists) implements Action {}

  record DropConstraint(Identifier name, boolean ifExists) implements Action {}

  record SetPartitioning(SqlExpression expression) implements Action {}

  record SetClustering(List<Identifier> columns) implements Action {}

  sealed interface ColumnChange {}

  record DropColumn() implements ColumnChange {}

  record RenameColumn(Identifier name) implements ColumnChange {}

  record SetType(SqlType type) implements ColumnChange {}

  /// With no value, DROP DEFAULT.
  record SetDefault(@Nullable ColumnDefault value) implements ColumnChange {}

  record DropNotNull() implements ColumnChange {}

  record SetColumnOptions(List<Option> options) implements ColumnChange {}
}
