package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.Alteration.Action;
import dev.freshet.sql.syntax.Alteration.AddKey;
import dev.freshet.sql.syntax.Alteration.AlterColumn;
import dev.freshet.sql.syntax.Alteration.ColumnChange;
import dev.freshet.sql.syntax.GoogleSqlParser.AddColumnContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AddForeignKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AddPrimaryKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AlterActionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AlterColumnContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AlterSchemaContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AlterTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AlterationContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ColumnChangeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropColumnContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropConstraintContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropPrimaryKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IdentifierContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IfExistsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OptimizeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RenameColumnContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RenameToContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SetClusteringContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SetOptionsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SetPartitioningContext;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds ALTER and OPTIMIZE from the parse tree.
final class AlterationBuilder {
  private AlterationBuilder() {}

  static Alteration alteration(AlterationContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case AlterSchemaContext alter ->
          new Alteration.AlterSchema(
              position,
              Trees.path(alter.path()),
              alter.ifExists() != null,
              DefinitionBuilder.options(alter.optionList()));
      case AlterTableContext alter ->
          new Alteration.AlterTable(
              position,
              Trees.path(alter.path()),
              DefinitionBuilder.kind(alter.entityKind()),
              alter.ifExists() != null,
              actions(alter));
      case OptimizeContext optimize ->
          new Alteration.Optimize(position, Trees.path(optimize.path()));
      default -> throw new AssertionError(statement.getClass());
    };
  }

  /// A key written beside a new column is an action of its own.
  private static List<Action> actions(AlterTableContext alter) {
    List<Action> actions = new ArrayList<>();
    for (AlterActionContext action : alter.alterAction()) {
      actions.add(action(action));
      if (action instanceof AddColumnContext add) {
        TableElementBuilder.keysOf(add.column())
            .forEach(key -> actions.add(new AddKey(key, false)));
      }
    }
    return actions;
  }

  private static Action action(AlterActionContext action) {
    return switch (action) {
      case SetOptionsContext set ->
          new Alteration.SetOptions(DefinitionBuilder.options(set.optionList()));
      case RenameToContext rename -> new Alteration.RenameTo(Trees.path(rename.path()));
      case AddColumnContext add ->
          new Alteration.AddColumn(
              TableElementBuilder.column(add.column()), add.ifNotExists() != null);
      case DropColumnContext drop ->
          column(drop.identifier(), drop.ifExists(), new Alteration.DropColumn());
      case RenameColumnContext rename ->
          column(
              rename.identifier(0),
              rename.ifExists(),
              new Alteration.RenameColumn(Trees.identifier(rename.identifier(1))));
      case AlterColumnContext alter ->
          column(alter.identifier(), alter.ifExists(), change(alter.columnChange()));
      case AddPrimaryKeyContext add ->
          new AddKey(TableElementBuilder.primaryKey(add.primaryKey()), false);
      case DropPrimaryKeyContext drop -> new Alteration.DropPrimaryKey(drop.ifExists() != null);
      case AddForeignKeyContext add ->
          new AddKey(
              TableElementBuilder.foreignKey(add.identifier(), add.foreignKey()),
              add.ifNotExists() != null);
      case DropConstraintContext drop ->
          new Alteration.DropConstraint(
              Trees.identifier(drop.identifier()), drop.ifExists() != null);
      case SetPartitioningContext set ->
          new Alteration.SetPartitioning(ExpressionBuilder.expression(set.expression()));
      case SetClusteringContext set ->
          new Alteration.SetClustering(DefinitionBuilder.clusterBy(set.clusterBy()));
      default -> throw new AssertionError(action.getClass());
    };
  }

  private static Action column(
      IdentifierContext name, @Nullable IfExistsContext ifExists, ColumnChange change) {
    return new AlterColumn(Trees.identifier(name), ifExists != null, change);
  }

  private static ColumnChange change(ColumnChangeContext change) {
    if (change.type() != null) {
      return new Alteration.SetType(TypeBuilder.type(change.type()));
    }
    if (change.optionList() != null) {
      return new Alteration.SetColumnOptions(DefinitionBuilder.options(change.optionList()));
    }
    if (change.NULL() != null) {
      return new Alteration.DropNotNull();
    }
    return new Alteration.SetDefault(
        change.DROP() == null ? TableElementBuilder.columnDefault(change.expression()) : null);
  }
}
