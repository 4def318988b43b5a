package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.ExportDataContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LoadDataContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TransferContext;
import dev.freshet.storage.error.Position;

/// Builds LOAD DATA and EXPORT DATA from the parse tree.
final class TransferBuilder {
  private TransferBuilder() {}

  static Transfer transfer(TransferContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case LoadDataContext load ->
          new Transfer.Load(
              position,
              load.OVERWRITE() != null,
              table(load),
              load.expression() == null ? null : DefinitionBuilder.text(load.expression()),
              Trees.map(load.option(), DefinitionBuilder::option));
      case ExportDataContext export ->
          new Transfer.Export(
              position,
              DefinitionBuilder.options(export.optionList()),
              QueryBuilder.query(export.query()));
      default -> throw new AssertionError(statement.getClass());
    };
  }

  private static Definition.CreateTable table(LoadDataContext load) {
    return new Definition.CreateTable(
        Trees.position(load),
        Trees.path(load.path()),
        Definition.IfExists.SKIP,
        TableElementBuilder.columns(load.tableElements()),
        TableElementBuilder.keys(load.tableElements()),
        null,
        ExpressionBuilder.optional(load.expression()),
        DefinitionBuilder.clusterBy(load.clusterBy()),
        DefinitionBuilder.options(load.optionList()),
        null);
  }
}
