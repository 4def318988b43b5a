package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.AliasedContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ColumnSetContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReshapeContext;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import java.util.List;

/// Builds PIVOT and UNPIVOT from the parse tree.
final class ReshapeBuilder {
  private ReshapeBuilder() {}

  static Reshape reshape(ReshapeContext rule) {
    if (rule.PIVOT() != null) {
      return new Reshape.Pivot(
          Trees.map(rule.aggregates, ReshapeBuilder::aliased),
          ExpressionBuilder.arithmetic(rule.arithmetic()),
          Trees.map(rule.values, ReshapeBuilder::aliased));
    }
    return new Reshape.Unpivot(
        rule.INCLUDE() != null,
        columns(rule.columnSet()),
        Trees.identifier(rule.identifier()),
        Trees.map(
            rule.unpivoted(),
            it ->
                new Reshape.ColumnSet(
                    columns(it.columnSet()),
                    it.primary() == null ? null : PrimaryBuilder.primary(it.primary()))));
  }

  private static Aliased aliased(AliasedContext rule) {
    return new Aliased(
        ExpressionBuilder.expression(rule.expression()), QueryBuilder.alias(rule.alias()));
  }

  private static List<Identifier> columns(ColumnSetContext set) {
    return set.identifier() == null
        ? Trees.identifiers(set.columnNames())
        : List.of(Trees.identifier(set.identifier()));
  }
}
