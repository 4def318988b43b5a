package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.Definition.IfExists;
import dev.freshet.sql.syntax.GoogleSqlParser.CloneTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ClusterByContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CopyTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateSchemaContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateViewContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DefinitionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropSchemaContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropTableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.EntityKindContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IfNotExistsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OptionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OptionListContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OrReplaceContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PathContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TemporaryContext;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Origin;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/// Builds CREATE and DROP from the parse tree.
final class DefinitionBuilder {
  private DefinitionBuilder() {}

  static Definition definition(DefinitionContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case CreateSchemaContext create ->
          new Definition.CreateSchema(
              position,
              Trees.path(create.path()),
              ifExists(create.orReplace(), create.ifNotExists()),
              options(create.optionList()));
      case CreateTableContext create -> createTable(create);
      case CopyTableContext copy ->
          new Definition.CopyTable(
              position,
              name(copy.temporary(), copy.path(0)),
              ifExists(copy.orReplace(), copy.ifNotExists()),
              Trees.path(copy.path(1)),
              options(copy.optionList()),
              null,
              null);
      case CloneTableContext clone ->
          new Definition.CopyTable(
              position,
              Trees.path(clone.path(0)),
              ifExists(clone.orReplace(), clone.ifNotExists()),
              Trees.path(clone.path(1)),
              options(clone.optionList()),
              clone.SNAPSHOT() == null ? Origin.Kind.CLONE : Origin.Kind.SNAPSHOT,
              ExpressionBuilder.optional(clone.expression()));
      case CreateViewContext create -> createView(create);
      case DropSchemaContext drop ->
          new Definition.DropSchema(
              position, Trees.path(drop.path()), drop.ifExists() != null, drop.CASCADE() != null);
      case DropTableContext drop ->
          new Definition.DropTable(
              position, Trees.path(drop.path()), kind(drop.entityKind()), drop.ifExists() != null);
      default -> throw new AssertionError(statement.getClass());
    };
  }

  static List<Option> options(@Nullable OptionListContext list) {
    return list == null ? List.of() : Trees.map(list.option(), DefinitionBuilder::option);
  }

  static List<Identifier> clusterBy(@Nullable ClusterByContext clause) {
    return clause == null ? List.of() : Trees.map(clause.identifier(), Trees::identifier);
  }

  /// The rule as it was written, comments and all.
  static String text(ParserRuleContext rule) {
    Interval text = Interval.of(rule.getStart().getStartIndex(), rule.getStop().getStopIndex());
    return rule.getStart().getInputStream().getText(text);
  }

  static Option option(OptionContext option) {
    return new Option(
        Trees.identifier(option.identifier()), ExpressionBuilder.expression(option.expression()));
  }

  private static Definition createTable(CreateTableContext create) {
    return new Definition.CreateTable(
        Trees.position(create),
        name(create.temporary(), create.path(0)),
        ifExists(create.orReplace(), create.ifNotExists()),
        TableElementBuilder.columns(create.tableElements()),
        TableElementBuilder.keys(create.tableElements()),
        create.LIKE() == null ? null : Trees.path(create.path(1)),
        ExpressionBuilder.optional(create.expression()),
        clusterBy(create.clusterBy()),
        options(create.optionList()),
        create.query() == null ? null : QueryBuilder.query(create.query()));
  }

  private static Definition createView(CreateViewContext create) {
    if (create.MATERIALIZED() == null
        && (create.PARTITION() != null || create.clusterBy() != null)) {
      throw invalidQuery("Only a materialized view can be partitioned or clustered")
          .at(Trees.position(create));
    }
    return new Definition.CreateView(
        Trees.position(create),
        Trees.path(create.path()),
        ifExists(create.orReplace(), create.ifNotExists()),
        Trees.identifiers(create.columnNames()),
        options(create.optionList()),
        QueryBuilder.query(create.query()),
        text(create.query()),
        create.MATERIALIZED() == null
            ? null
            : new Definition.Materialized(
                ExpressionBuilder.optional(create.expression()), clusterBy(create.clusterBy())));
  }

  private static Path name(@Nullable TemporaryContext temporary, PathContext written) {
    Path path = Trees.path(written);
    if (temporary == null || path.isTemporary()) {
      return path;
    }
    if (path.parts().size() > 1) {
      throw invalidQuery("Temporary tables may not be qualified").at(path.position());
    }
    return new Path(path.position(), List.of(Path.TEMPORARY, path.parts().getFirst()));
  }

  static Entity.Kind kind(EntityKindContext kind) {
    if (kind.VIEW() != null) {
      return kind.MATERIALIZED() == null ? Entity.Kind.VIEW : Entity.Kind.MATERIALIZED_VIEW;
    }
    return kind.SNAPSHOT() == null ? Entity.Kind.TABLE : Entity.Kind.SNAPSHOT_TABLE;
  }

  static IfExists ifExists(
      @Nullable OrReplaceContext orReplace, @Nullable IfNotExistsContext ifNotExists) {
    if (orReplace == null) {
      return ifNotExists == null ? IfExists.FAIL : IfExists.SKIP;
    }
    if (ifNotExists != null) {
      throw invalidQuery("CREATE cannot have both OR REPLACE and IF NOT EXISTS")
          .at(Trees.position(ifNotExists));
    }
    return IfExists.REPLACE;
  }
}
