package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.Definition.ColumnDefault;
import dev.freshet.sql.syntax.Definition.ColumnDefinition;
import dev.freshet.sql.syntax.Definition.ForeignKey;
import dev.freshet.sql.syntax.Definition.PrimaryKey;
import dev.freshet.sql.syntax.Definition.TableKey;
import dev.freshet.sql.syntax.GoogleSqlParser.ColumnAttributeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ColumnContext;
import dev.freshet.sql.syntax.GoogleSqlParser.EnforcementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExpressionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ForeignKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IdentifierContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PrimaryKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReferenceContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TableElementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TableElementsContext;
import dev.freshet.sql.syntax.SqlType.FieldDefinition;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Builds a table's columns and keys from the parse tree.
final class TableElementBuilder {
  private TableElementBuilder() {}

  static List<ColumnDefinition> columns(@Nullable TableElementsContext list) {
    return elements(list).stream()
        .filter(element -> element.column() != null)
        .map(element -> column(element.column()))
        .toList();
  }

  static List<TableKey> keys(@Nullable TableElementsContext list) {
    List<TableKey> keys = new ArrayList<>();
    for (TableElementContext element : elements(list)) {
      if (element.primaryKey() != null) {
        keys.add(primaryKey(element.primaryKey()));
      } else if (element.foreignKey() != null) {
        keys.add(foreignKey(element.identifier(), element.foreignKey()));
      } else {
        keys.addAll(keysOf(element.column()));
      }
    }
    return keys;
  }

  static ColumnDefinition column(ColumnContext column) {
    boolean notNull = false;
    ColumnDefault defaultValue = null;
    for (ColumnAttributeContext attribute : column.columnAttribute()) {
      notNull |= attribute.NULL() != null;
      if (attribute.DEFAULT() != null) {
        if (defaultValue != null) {
          throw Trees.syntaxError("A column can have only one DEFAULT", attribute.getStart());
        }
        defaultValue = columnDefault(attribute.expression());
      }
    }
    return new ColumnDefinition(
        new FieldDefinition(
            Trees.position(column),
            Trees.name(column.getStart()),
            TypeBuilder.type(column.type()),
            notNull,
            DefinitionBuilder.options(column.optionList())),
        defaultValue);
  }

  static ColumnDefault columnDefault(ExpressionContext value) {
    return new ColumnDefault(ExpressionBuilder.expression(value), DefinitionBuilder.text(value));
  }

  /// The keys written beside a column.
  static List<TableKey> keysOf(ColumnContext column) {
    List<Identifier> name = List.of(Trees.identifier(column.identifier()));
    List<TableKey> keys = new ArrayList<>();
    for (ColumnAttributeContext attribute : column.columnAttribute()) {
      if (attribute.PRIMARY() != null) {
        keys.add(new PrimaryKey(notEnforced(attribute, attribute.enforcement(), "primary"), name));
      } else if (attribute.reference() != null) {
        keys.add(foreignKey(attribute.identifier(), name, attribute.reference()));
      }
    }
    return keys;
  }

  static TableKey primaryKey(PrimaryKeyContext key) {
    return new PrimaryKey(
        notEnforced(key, key.enforcement(), "primary"), Trees.identifiers(key.columnNames()));
  }

  static TableKey foreignKey(@Nullable IdentifierContext name, ForeignKeyContext key) {
    return foreignKey(name, Trees.identifiers(key.columnNames()), key.reference());
  }

  private static TableKey foreignKey(
      @Nullable IdentifierContext name, List<Identifier> columns, ReferenceContext reference) {
    return new ForeignKey(
        notEnforced(reference, reference.enforcement(), "foreign"),
        name == null ? null : Trees.identifier(name),
        columns,
        Trees.path(reference.path()),
        Trees.identifiers(reference.columnNames()));
  }

  /// The key's position, if it says NOT ENFORCED.
  private static Position notEnforced(
      ParserRuleContext key, @Nullable EnforcementContext enforcement, String kind) {
    if (enforcement == null || enforcement.NOT() == null) {
      throw invalidQuery("Enforcement of " + kind + " keys is not supported; add NOT ENFORCED")
          .at(Trees.position(key));
    }
    return Trees.position(key);
  }

  private static List<TableElementContext> elements(@Nullable TableElementsContext list) {
    return list == null ? List.of() : list.tableElement();
  }
}
